# Refreshes the results and publishes the site to GitHub Pages every day.
#
# Copy this file to .github/workflows/ in your own copy of spikerate's repository. Then, under
# Settings > Pages, choose GitHub Actions as the source. docs/publishing.md has the details.
#
# THE DATA'S TERMS. The pro results come from VLR.gg by way of publishers who state no licence or
# forbid some uses, such as betting, and the fixtures are Liquipedia's (CC BY-SA 3.0). A Pages site
# is public. Read the terms in docs/data.md, ask the publishers where they are silent, and keep the
# credit at the foot of each page.
#
# The dataset is downloaded afresh on each run, and is never committed, cached or uploaded. Only the
# ledger of our own forecasts is kept, as ledger.csv in the repository, where nothing can evict it.

name: Publish

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: publish # two runs at once would each start from the same ledger

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.ref }} # the latest ledger, even if this run waited or is a rerun
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install spikerate
        run: |
          pip install -r requirements.txt
          echo "SPIKERATE_HOME=$RUNNER_TEMP/spikerate" >> "$GITHUB_ENV"

      - name: Restore the ledger
        run: if [ -f ledger.csv ]; then spikerate ledger --restore ledger.csv; fi

      # For your own league, run `spikerate import results.csv --dataset league` here instead, and
      # add `--dataset league` to the other three spikerate commands.
      - name: Refresh the results, and freeze forecasts of the fixtures
        run: |
          spikerate refresh --json > "$RUNNER_TEMP/refresh.json"
          # The snapshot alone is months old, so yesterday's site is better than one made from it.
          jq -e 'any(.sources[]; .reached and .name != "snapshot")' "$RUNNER_TEMP/refresh.json"

      - name: Keep the ledger
        run: |
          spikerate ledger --out ledger.csv
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add ledger.csv
          if ! git diff --cached --quiet; then
            git commit -m "Record today's forecasts"
            git pull --rebase
            git push
          fi

      - name: Write the site
        run: spikerate publish "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
