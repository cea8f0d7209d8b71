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
    container: ${{ matrix.container }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs a C library as new as its builder's, and the runner's is too new.
          - system: linux
            runner: ubuntu-latest
            container: python:3.11-slim-bookworm
            commands: /usr/bin
            display: xvfb-run -a
          - system: windows
            runner: windows-latest
            commands: C:/Lab apps/Regression Studio
          - system: macos
            runner: macos-latest
            commands: unpacked/Regression Studio.app/Contents/MacOS
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        if: matrix.system != 'linux'
        with:
          python-version: "3.11"
      - name: Install NSIS
        if: matrix.system == 'windows'
        run: choco install nsis --yes --no-progress

      - name: Build
        run: python packaging/start.py bundle

      - name: Install the Debian package
        if: matrix.system == 'linux'
        run: |
          apt-get update
          apt-get install --yes xauth xvfb ./dist/*.deb
      - name: Run the Windows installer, and again as an upgrade
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          $installer = Get-Item dist/*-setup.exe
          foreach ($time in 1, 2) {
            $run = Start-Process $installer.FullName '/S /D=C:\Lab apps\Regression Studio' -Wait -PassThru
            if ($run.ExitCode) { throw "The installer gave status $($run.ExitCode)." }
          }
          Get-Item HKCU:\Software\Classes\.regstudio
      - name: Unpack the macOS archive
        if: matrix.system == 'macos'
        run: ditto -x -k dist/*.zip unpacked

      - name: Smoke test
        run: ${{ matrix.display }} python packaging/smoke.py "${{ matrix.commands }}" --pictures pictures

      - name: Uninstall from Windows
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          Start-Process '${{ matrix.commands }}/uninstall.exe' /S -Wait
          foreach ($place in '${{ matrix.commands }}', 'HKCU:\Software\Classes\.regstudio') {
            if (Test-Path $place) { throw "$place was left behind." }
          }

      - uses: actions/upload-artifact@v7
        with:
          name: regression-studio-${{ matrix.system }}
          path: |
            dist/*.deb
            dist/*.exe
            dist/*.tar.gz
            dist/*.zip
          compression-level: 0
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: screenshots-${{ matrix.system }}
          path: pictures
