"use strict";

const byId = (id) => document.getElementById(id);

// Times are written in UTC, and shown in the reader's own zone.
const clock = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit",
});
for (const time of document.querySelectorAll("time[datetime]")) {
  time.title = time.textContent;
  time.textContent = clock.format(new Date(time.dateTime));
  byId("zone").hidden = false;
}

for (const buttons of document.querySelectorAll(".copy")) buttons.hidden = false;

if (byId("chances")) picker(JSON.parse(byId("chances").textContent));

// Head to head. The address holds the choice, and every chance was worked out when publishing.
function picker({ teams, pages, ranks, thin, groups, never_met, lengths, maps, chances }) {
  const occasions = [
    ...lengths.map((n) => ({ key: "best_of", value: `${n}`, said: `in a best of ${n}` })),
    ...maps.map((name) => ({ key: "map", value: name, said: `on ${name}` })),
  ];
  const buttons = [...document.querySelectorAll(".occasion")];
  const percent = (n) => (n < 1 ? "<1%" : n > 99 ? ">99%" : `${n}%`);

  // The first team's chance, and the ends of its 90% interval.
  function lookUp(a, b, occasion) {
    if (a < b) {
      const [p, low, high] = lookUp(b, a, occasion);
      return [100 - p, 100 - high, 100 - low];
    }
    const at = 3 * (((a * (a - 1)) / 2 + b) * occasions.length + occasion);
    return chances.slice(at, at + 3);
  }

  function chosen() {
    const given = new URLSearchParams(location.hash.slice(1));
    const unknown = [];
    const find = (key, test, list) => {
      const at = list.findIndex((each) => test(each, given.get(key)));
      if (at < 0 && given.get(key)) unknown.push(`“${given.get(key).slice(0, 80)}”`);
      return at;
    };
    let [a, b] = ["team1", "team2"].map((key) => find(key, (team, name) => team === name, teams));
    if (a < 0) a = b === 0 ? 1 : 0;
    if (b < 0 || b === a) b = a === 0 ? 1 : 0;
    const key = given.get("map") ? "map" : "best_of";
    const at = find(key, (each, value) => each.key === key && each.value === value, occasions);
    return { a, b, occasion: at < 0 ? lengths.indexOf(3) : at, unknown };
  }

  function choose(change) {
    const { a, b, occasion } = { ...chosen(), ...change };
    const { key, value } = occasions[occasion];
    location.hash = new URLSearchParams({ team1: teams[a], team2: teams[b], [key]: value });
  }

  function show() {
    const { a, b, occasion, unknown } = chosen();
    const [p] = lookUp(a, b, occasion);
    const [favourite, other] = p >= 50 ? [a, b] : [b, a];
    const [chance, low, high] = lookUp(favourite, other, occasion).map(percent);
    const { said } = occasions[occasion];
    byId("answer").textContent = p === 50
      ? `${teams[a]} against ${teams[b]} is too close to call ${said}.`
      : `The chance that ${teams[favourite]} beats ${teams[other]} ${said} is ${chance}.`;
    byId("range").textContent =
      `We are 90% sure that the true chance for ${teams[favourite]} is between ${low} and ${high}.`;
    const warnings = unknown.map((name) => `This site has no forecast for ${name}, so it shows another.`);
    const unproven = [a, b].filter((n) => thin[n]).map((n) => teams[n]).join(" and ");
    if (unproven) warnings.push(`We have seen few maps of ${unproven}, so this is a rough guess.`);
    if (groups[a] !== groups[b] && Math.min(groups[a], groups[b]) >= 0) warnings.push(never_met);
    byId("warning").textContent = warnings.join(" ");
    byId("warning").hidden = !warnings.length;
    for (const [key, team, own] of [["team1", a, p], ["team2", b, 100 - p]]) {
      byId(key).value = teams[team];
      byId(`${key}-name`).replaceChildren(byId("crests").content.children[team].cloneNode(true));
      byId(`${key}-chance`).textContent = percent(own);
      byId(`${key}-page`).textContent = `Ranked #${ranks[team]}`;
      byId(`${key}-page`).href = pages[team];
    }
    byId("split").style.width = `${p}%`;
    buttons.forEach((button, n) => {
      const [own] = lookUp(a, b, n);
      const [first, second] = button.querySelectorAll("b");
      first.textContent = percent(own);
      second.textContent = percent(100 - own);
      button.querySelector("i").style.width = `${own}%`;
      button.setAttribute("aria-pressed", n === occasion);
    });
    document.title = `${teams[a]} v ${teams[b]} · ${document.querySelector(".brand").textContent}`;
  }

  // Choosing the team that is already on the other side swaps the two.
  for (const [key, own, other] of [["team1", "a", "b"], ["team2", "b", "a"]]) {
    byId(key).addEventListener("change", () => {
      const now = chosen();
      const team = teams.indexOf(byId(key).value);
      choose({ [own]: team, [other]: team === now[other] ? now[own] : now[other] });
    });
  }
  byId("swap").addEventListener("click", () => choose({ a: chosen().b, b: chosen().a }));
  buttons.forEach((button, n) => button.addEventListener("click", () => choose({ occasion: n })));
  addEventListener("hashchange", show);
  show();
  byId("picker").hidden = false;
}
