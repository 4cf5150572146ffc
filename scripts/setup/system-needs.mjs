import { capture, findProgram, isExecutable } from './programs.mjs'

/** @typedef {'apt-get' | 'dnf' | 'pacman' | 'zypper' | 'brew'} Installer */

/**
 * Something that the system must provide.
 * @typedef {object} Need
 * @property {string} what
 * @property {() => boolean | Promise<boolean>} met
 * @property {Record<Exclude<Installer, 'brew'>, string[]> & { brew?: string[] }} packages
 */

const OLDEST_TMUX = { major: 3, minor: 2 }

/**
 * @param {string} banner The output of `tmux -V`.
 * @returns {boolean}
 */
export function isRecentTmux(banner) {
  const match = banner.match(/(\d+)\.(\d+)/)
  // A build from the development branch has no number.
  if (!match) return banner.includes('master')
  const [major, minor] = [Number(match[1]), Number(match[2])]
  return major > OLDEST_TMUX.major || (major === OLDEST_TMUX.major && minor >= OLDEST_TMUX.minor)
}

/**
 * @param {string} name
 * @returns {Need}
 */
function program(name) {
  const names = [name]
  return {
    what: name,
    met: () => findProgram(name) !== null,
    packages: { 'apt-get': names, dnf: names, pacman: names, zypper: names, brew: names },
  }
}

/**
 * @param {string} file
 * @param {Need['packages']} packages
 * @returns {Need}
 */
function library(file, packages) {
  return {
    what: file,
    packages,
    async met() {
      // Without a linker cache, as on NixOS, nothing can be known before Electron runs.
      if (!isExecutable('/sbin/ldconfig')) return true
      const { status, stdout } = await capture('/sbin/ldconfig', ['-p'])
      return status !== 0 || stdout.includes(`\t${file} `)
    },
  }
}

/** @type {Need} */
const TMUX = {
  ...program('tmux'),
  what: `tmux ${OLDEST_TMUX.major}.${OLDEST_TMUX.minor} or later`,
  met: async () =>
    findProgram('tmux') !== null && isRecentTmux((await capture('tmux', ['-V'])).stdout),
}

/**
 * These pull in the rest of what Electron links to, also when it runs as Node. Newer Debian and
 * Ubuntu releases add `t64` to some names, so apt is given both.
 */
const ELECTRON_LIBRARIES = [
  library('libgtk-3.so.0', {
    'apt-get': ['libgtk-3-0t64 | libgtk-3-0', 'fonts-dejavu-core'],
    dnf: ['gtk3'],
    pacman: ['gtk3'],
    zypper: ['libgtk-3-0'],
  }),
  library('libnss3.so', {
    'apt-get': ['libnss3'],
    dnf: ['nss'],
    pacman: ['nss'],
    zypper: ['mozilla-nss'],
  }),
  library('libasound.so.2', {
    'apt-get': ['libasound2t64 | libasound2'],
    dnf: ['alsa-lib'],
    pacman: ['alsa-lib'],
    zypper: ['libasound2'],
  }),
  library('libgbm.so.1', {
    'apt-get': ['libgbm1'],
    dnf: ['mesa-libgbm'],
    pacman: ['mesa'],
    zypper: ['libgbm1'],
  }),
]

/** @type {Need} */
const COMPILER = {
  what: "a C++ compiler, make and Python (for node-pty, and to move the tests' clock)",
  met: () => ['g++', 'make', 'python3'].every(findProgram),
  packages: {
    'apt-get': ['g++', 'make', 'python3'],
    dnf: ['gcc-c++', 'make', 'python3'],
    pacman: ['gcc', 'make', 'python'],
    zypper: ['gcc-c++', 'make', 'python3'],
  },
}

/** @type {Need} */
const XVFB = {
  what: 'Xvfb',
  met: () => findProgram('Xvfb') !== null,
  packages: {
    'apt-get': ['xvfb', 'xauth'],
    dnf: ['xorg-x11-server-Xvfb'],
    pacman: ['xorg-server-xvfb'],
    zypper: ['xorg-x11-server-Xvfb'],
  },
}

/**
 * Tests start a session bus of their own, for notifications and the tray.
 * @type {Need}
 */
const DBUS = {
  what: 'dbus-daemon',
  met: () => findProgram('dbus-daemon') !== null,
  packages: {
    'apt-get': ['dbus-daemon | dbus'],
    dnf: ['dbus-daemon'],
    pacman: ['dbus'],
    zypper: ['dbus-1-daemon'],
  },
}

/** @type {Need} */
const PS = {
  ...program('ps'),
  packages: {
    'apt-get': ['procps'],
    dnf: ['procps-ng'],
    pacman: ['procps-ng'],
    zypper: ['procps'],
  },
}

/** @type {Need} */
const GH = { ...program('gh'), packages: { ...program('gh').packages, pacman: ['github-cli'] } }

/**
 * It stands in for a phone's browser.
 * @type {Need}
 */
const CHROMIUM = {
  ...program('chromium'),
  met: () => ['chromium', 'chromium-browser'].some(findProgram),
  packages: { ...program('chromium').packages, 'apt-get': ['chromium | chromium-browser'] },
}

/**
 * Tests fill a small disk of their own, which is mounted in a private namespace.
 * @type {Need}
 */
const NAMESPACES = {
  what: 'unshare, nsenter and mount',
  met: () => ['unshare', 'nsenter', 'mount'].every(findProgram),
  packages: {
    'apt-get': ['util-linux', 'mount'],
    dnf: ['util-linux'],
    pacman: ['util-linux'],
    zypper: ['util-linux'],
  },
}

/**
 * Tests start servers of their own, on loopback. Debian also turns on the system's.
 * @type {Need[]}
 */
const HOSTS = [
  {
    what: 'ssh and sshd',
    met: () => findProgram('ssh') !== null && isExecutable('/usr/sbin/sshd'),
    packages: {
      'apt-get': ['openssh-client', 'openssh-server'],
      dnf: ['openssh-clients', 'openssh-server'],
      pacman: ['openssh'],
      zypper: ['openssh'],
    },
  },
  {
    ...program('nats-server'),
    met: () => findProgram('nats-server') !== null || isExecutable('/usr/sbin/nats-server'),
  },
]

/** @type {Need} */
const SYSTEMD_ANALYZE = { ...program('systemd-analyze'), packages: program('systemd').packages }

/**
 * @param {{ platform: string, compiling: boolean, testing: boolean }} situation
 * @returns {Need[]}
 */
export function systemNeeds({ platform, compiling, testing }) {
  // Agents' hooks reach the engine with curl.
  const needs = [TMUX, program('git'), program('curl')]
  // The prompt's identity block is checked against it.
  if (testing) needs.push(program('jq'))
  if (testing) needs.push(...HOSTS)
  if (platform !== 'linux') return needs
  needs.push(...ELECTRON_LIBRARIES)
  if (compiling || testing) needs.push(COMPILER)
  if (testing)
    needs.push(
      XVFB,
      DBUS,
      PS,
      NAMESPACES,
      program('zsh'),
      GH,
      CHROMIUM,
      program('espeak-ng'),
      program('openssl'),
      SYSTEMD_ANALYZE,
    )
  return needs
}
