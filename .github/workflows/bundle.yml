name: Bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: bundle-${{ github.ref }}
  cancel-in-progress: true

jobs:
  bundle:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: linux
            runner: ubuntu-24.04
            commands: /usr/bin
            display: xvfb-run -a
          - system: windows
            runner: windows-latest
            commands: unpacked/regression-studio
          - system: macos
            runner: macos-latest
            commands: unpacked/Regression Studio.app/Contents/MacOS
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Build
        run: python packaging/start.py bundle

      - name: Install the Debian package
        if: matrix.system == 'linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb ./dist/*.deb
      - name: Unpack the Windows archive
        if: matrix.system == 'windows'
        run: python -m zipfile --extract dist/*.zip unpacked
      - name: Add it to "Open with", and remove it
        if: matrix.system == 'windows'
        shell: cmd
        working-directory: ${{ matrix.commands }}
        run: |
          call "Add to Open with.cmd" <nul
          reg query HKCU\Software\Classes\RegressionStudio.csv\shell\open\command /ve || exit /b 1
          call "Remove from Open with.cmd" <nul
          reg query HKCU\Software\Classes\RegressionStudio.csv && exit /b 1
          exit /b 0
      - name: Unpack the macOS archive
        if: matrix.system == 'macos'
        run: ditto -x -k dist/*.zip unpacked

      - name: Smoke test
        run: ${{ matrix.display }} python packaging/smoke.py "${{ matrix.commands }}" --pictures pictures

      - uses: actions/upload-artifact@v4
        with:
          name: regression-studio-${{ matrix.system }}
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.zip
          compression-level: 0
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: screenshots-${{ matrix.system }}
          path: pictures
