name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # Together, the three shards run every test case.
        include:
          - { python: "3.11", shard: "1" }
          - { python: "3.12", shard: "2" }
          - { python: "3.13", shard: "3" }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: bash .ci/run
        env:
          ESNLAB_SHARD: ${{ matrix.shard }}
          ESNLAB_CHROMIUM: /usr/bin/google-chrome
          TORCH: torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu

  # The tests that need neither the built book nor a browser.
  unit:
    runs-on: ${{ matrix.system }}
    # A failure here stops a pull request, but does not hold back the site, which Linux builds.
    continue-on-error: ${{ github.event_name == 'push' }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      # The time limits are on the steps, because a job that times out cancels the whole run.
      - run: python -m pip install -r requirements.txt -r .ci/requirements.txt torch==2.13.0 minicons
        timeout-minutes: 20
      - run: python -m pytest -n 2 --dist loadscope esnlab tests --ignore tests/site
        timeout-minutes: 45
        env:
          ESNLAB_SHARD: "1"
          OMP_NUM_THREADS: "1"
          OPENBLAS_NUM_THREADS: "1"
