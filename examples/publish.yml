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
# Neither it nor the site owes anything to scrims.

name: Publish

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:
    inputs:
      force:
        description: Publish even with older or fewer results than the site has
        type: boolean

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
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # the latest ledger, even if this run waited or is a rerun
      - uses: actions/setup-python@v7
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
          # The snapshot alone is months old, so no site is better than one made from it.
          jq -e 'any(.sources[]; .reached and .name != "snapshot")' "$RUNNER_TEMP/refresh.json"

      - name: Write the site
        run: spikerate publish "$RUNNER_TEMP/site" --json > "$RUNNER_TEMP/site.json"

      # A source can be down, or answer with an old copy. Yesterday's site then stays up.
      - name: Refuse older results
        env:
          FORCE: ${{ inputs.force }}
        run: |
          results=$(jq -c '{last_played, maps}' "$RUNNER_TEMP/site.json")
          if [ -f published.json ] && [ "$FORCE" != true ] && ! jq -e --argjson new "$results" \
            '$new.last_played >= .last_played and $new.maps >= .maps' published.json; then
            echo "::error::This run has $results, and the site has $(cat published.json)."
            exit 1
          fi
          echo "$results" > published.json

      - name: Export the ledger
        run: spikerate ledger --out ledger.csv

      # GitHub switches a schedule off after 60 days with no activity in the repository. With
      # last-run.txt there is a commit each month, even if nothing is played or every run fails.
      - name: Commit
        if: ${{ !cancelled() }}
        run: |
          date -u +%Y-%m > last-run.txt
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          for file in last-run.txt ledger.csv published.json; do
            if [ -f "$file" ]; then git add "$file"; fi
          done
          if ! git diff --cached --quiet; then
            git commit -m "Record today's run"
            git pull --rebase
            git push
          fi

      - uses: actions/upload-pages-artifact@v5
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
        uses: actions/deploy-pages@v5
