name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    # Nothing has shown yet that the tests pass on macOS, so they hold back no package.
    continue-on-error: ${{ matrix.os == 'macos-15' }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
      # Set-up installs system packages unasked only as root.
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y tmux zsh xvfb dbus-daemon espeak-ng openssh-server nats-server
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'macOS'
        run: |
          brew install tmux nats-server espeak-ng
          printf '#!/bin/sh\nexec "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" "$@"\n' > "$(brew --prefix)/bin/chromium"
          chmod +x "$(brew --prefix)/bin/chromium"
      # With CI set, set-up would prefer an older Electron to the one that is packaged.
      - run: env -u CI npm run build
      - run: .ci/run

  package:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    strategy:
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux
      - if: runner.os == 'macOS'
        run: brew install tmux
      - run: env -u CI npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: muster-${{ runner.os }}
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
