# Copy this to .github/workflows/css-fuzzer.yml. It expects css-fuzzer among your devDependencies,
# your tool in css-fuzzer.config.json, and the causes that you already know in causes.json
# (to begin with, `[]`).
name: css-fuzzer

on:
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Only a new bug in this tool fails a job.
  TOOL: lightningcss

jobs:
  # The same cases every time, so that a pull request fails only for what it changed.
  seed-pass:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: npx --no css-fuzzer hunt --seed-pass --known causes.json --fail-on "$TOOL" --out findings
      - if: ${{ !cancelled() }}
        run: npx --no css-fuzzer report findings --summary "$GITHUB_STEP_SUMMARY"

  hunt:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 25
    strategy:
      # A shard that finds a bug must not stop the others.
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: >-
          npx --no css-fuzzer hunt --time 10m --shard "$SHARD"
          --known causes.json --fail-on "$TOOL" --out findings
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: findings
          overwrite: true

  merge:
    needs: hunt
    if: ${{ !cancelled() && needs.hunt.result != 'skipped' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: npx --no css-fuzzer merge shards --out findings
      - run: npx --no css-fuzzer report findings --summary "$GITHUB_STEP_SUMMARY" --junit junit.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: |
            findings
            junit.xml
          overwrite: true
