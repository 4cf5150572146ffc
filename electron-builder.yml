appId: app.muster
productName: Muster
copyright: Copyright © 2026 The Muster authors
directories:
  output: release
  buildResources: packaging
files:
  - dist
  - assets
  - LICENSE
  - "!dist/{.sources,commands.cjs.cache,get-electron.js}"
# The desktop reads the icons by their paths.
asarUnpack:
  - assets/*
  - node_modules/node-pty/**
extraResources:
  - from: packaging/muster
    to: bin/muster
# node-pty uses Node-API, so the one that Node built loads in Electron.
npmRebuild: false
publish: null
extraMetadata:
  # A deb must name one, and the project has no site.
  homepage: file:///opt/Muster

electronFuses:
  # The CLI, the background engine and the routers run on it.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # Muster has no cookies, and their encryption would make the keychain ask at each start.
  enableCookieEncryption: false
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb]
  # `muster` is the command line.
  executableName: muster-desktop
  icon: assets/icon.png
  category: Development
  maintainer: The Muster authors
  syncDesktopName: true
  desktop:
    entry:
      Keywords: agents;tmux;claude;codex;opencode;
appImage:
  # The default is --no-sandbox.
  executableArgs: []
deb:
  depends: [tmux (>= 3.2), git, curl, libgtk-3-0, libnss3, libasound2t64 | libasound2, libgbm1]
  recommends: [openssh-client]
  fpm: [packaging/muster-deb=/usr/bin/muster]

mac:
  target: dmg
  icon: assets/icon.png
  category: public.app-category.developer-tools
  extendInfo:
    NSMicrophoneUsageDescription: Muster records while you hold the dictation button.
