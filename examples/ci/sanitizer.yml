# Copy this to .github/workflows/sanitizer.yml. It expects css-fuzzer among your devDependencies, and
# your sanitizer behind fuzz/sanitizer.mjs. For the scheduled job, run `age-keygen -o key.txt`, keep
# that file to yourself, and set the repository variable AGE_RECIPIENT to its public key.
name: sanitizer

on:
  pull_request:
  schedule:
    - cron: "41 2 * * *"

permissions:
  contents: read

jobs:
  # The same cases every time. Anyone can run them, so they are no secret.
  seed-pass:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      - run: npx --no css-fuzzer fuzz-sanitizer --adapter mine=./fuzz/sanitizer.mjs --seed-pass

  # New cases, of which the log and the artifact show only hashes and counts.
  private:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      - run: >-
          CSS_FUZZER_SECRET="$(openssl rand -hex 16)"
          npx --no css-fuzzer fuzz-sanitizer --adapter mine=./fuzz/sanitizer.mjs --time 8m
          --private --recipient "$RECIPIENT" --out findings --summary "$GITHUB_STEP_SUMMARY"
        env:
          RECIPIENT: ${{ vars.AGE_RECIPIENT }}
          # Optional. With it, a cause has the same hash from day to day.
          CSS_FUZZER_HASH_KEY: ${{ secrets.CSS_FUZZER_HASH_KEY }}
      - if: ${{ !success() }}
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: findings/findings.json.age
          retention-days: 14
