"""The whole study against the same fits in plain NumPyro, both from a fresh process."""

from benchmarks.harness import run, spikerate, target


def measure():
    spikerate("predict", "NRG", "FNATIC")
    ours, peer = spikerate("study", "--json").seconds, run("-m", "benchmarks.study").seconds
    shown = f"{ours:.0f} s ({ours / peer:.2f}×)"
    yield "Study", [target("The whole study", shown, f"{peer:.0f} s", "0.5×", ours <= peer / 2)]


def plain_numpyro():
    """As the article ran them: 1,000 + 1,000 iterations in 2 chains, here on a core each."""
    import jax

    jax.config.update("jax_num_cpu_devices", 2)
    import numpyro
    from numpyro.infer import MCMC, NUTS

    import spikerate
    from spikerate.study.models import Layout, article
    from spikerate.study.protocol import BAYESIAN, protocol_for

    protocol = protocol_for(spikerate.load().panel)
    layout = Layout.of(protocol)
    for split in protocol.holdouts.values():
        for name in BAYESIAN:
            kernel = NUTS(lambda n=name, train=split.train * 1.0: article(n, layout, train))
            mcmc = MCMC(kernel, num_warmup=1000, num_samples=1000, num_chains=2, progress_bar=False)
            mcmc.run(jax.random.PRNGKey(0))
            numpyro.diagnostics.summary(mcmc.get_samples(group_by_chain=True)["skill"])


if __name__ == "__main__":
    plain_numpyro()
