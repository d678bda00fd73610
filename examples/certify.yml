# Copy this to .github/workflows/certify.yml. docs/walkthrough.md explains it.
name: Certify

on: [push, pull_request]

permissions:
  contents: read

jobs:
  certify:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      # Install your own project here.
      - run: pip install numpy
      # The checker gets an environment of its own, so that it changes none of your versions.
      - run: pipx install --python python3.15 tools/lp_certify-*.whl
      - run: >-
          certify check ball.py:project --args y,radius --p 2
          --python python --expected-failures known.toml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: certificate
          path: reports/latest
