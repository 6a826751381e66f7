# Builds a release's archives and wheels on each system, tries them, and keeps them as the run's artifacts.
# It has been checked with actionlint, and has not been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  dist:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: cargo xtask dist --target "$TARGET"
      - name: Make a map with the command, and with the wheel
        run: |
          mkdir "$RUNNER_TEMP/trial"
          cp target/dist/* "$RUNNER_TEMP/trial"
          cd "$RUNNER_TEMP/trial"
          tar -xzf superdarn-*.tar.gz
          ./superdarn-*/bin/superdarn demo -o by-archive
          python -m pip install superdarn_gpu-*.whl
          python -m superdarn_gpu demo -o by-wheel
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/dist
