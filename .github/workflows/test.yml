name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-24.04, python: "3.11", shell: bash}
          - {os: ubuntu-24.04-arm, python: "3.13", shell: bash}
          - {os: windows-2025, python: "3.13", shell: powershell}
          - {os: macos-15, python: "3.13", shell: zsh}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: The README and the tutorial, as typed
        run: python .ci/as_typed.py ${{ matrix.shell }}
      - run: python -m pip install -e ".[test]"
      - name: Tests
        run: python -m pytest -n auto -q
        env:
          CI: ""  # so that tests skip where Chromium or Debian's Unicode data is missing
      - name: Goldens
        if: ${{ !cancelled() }}
        run: python -m animc test scenes --report outputs/report
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: report-${{ matrix.os }}
          path: outputs/report
          if-no-files-found: ignore

  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -e ".[test,lint]"
      - run: ruff check .
      - run: ruff format --check .
      - run: mypy animc
      - run: lint-imports
