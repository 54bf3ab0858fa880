"""The 2023 study of "Hierarchical Bayesian Skill Rating for Pro Valorant", rerun."""
