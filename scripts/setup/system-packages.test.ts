import { describe, expect, test } from 'vitest'
import { isRecentTmux, systemNeeds } from './system-needs.mjs'
import { ensureSystemPackages } from './system-packages.mjs'

const APT = 'apt-get satisfy -y --no-install-recommends tmux'

/** A machine that lacks tmux until an installer has run. */
function machine({
  platform = 'linux',
  root = false,
  programs = ['apt-get', 'sudo'],
  answer = null as boolean | null,
  status = 0,
  provides = true,
}) {
  const events: string[] = []
  let installed = false
  const needs = systemNeeds({ platform, compiling: true, testing: true }).map((need) => ({
    ...need,
    met: () => installed || !need.what.startsWith('tmux'),
  }))
  const confirm = async () => {
    events.push('asked')
    return answer === true
  }
  const host = {
    platform,
    root,
    has: (program: string) => programs.includes(program),
    confirm: answer === null ? null : confirm,
    say: () => {},
    shell: async (command: string) => {
      events.push(command)
      installed = provides
      return status
    },
  }
  return { events, ensure: () => ensureSystemPackages(needs, host) }
}

describe('a missing package', () => {
  test('is installed unasked as root, and only once', async () => {
    const { events, ensure } = machine({ root: true, answer: false })
    await ensure()
    await ensure()
    expect(events).toEqual([`apt-get update && ${APT}`])
  })

  test.each([
    ['linux', 'apt-get', `sudo apt-get update && sudo ${APT}`],
    ['linux', 'dnf', 'sudo dnf install -y tmux'],
    ['linux', 'pacman', 'sudo pacman -S --needed --noconfirm tmux'],
    ['linux', 'zypper', 'sudo zypper --non-interactive install tmux'],
    ['darwin', 'brew', 'brew install tmux'],
  ])('is installed after a yes on %s with %s', async (platform, installer, command) => {
    const { events, ensure } = machine({ platform, programs: [installer, 'sudo'], answer: true })
    await ensure()
    expect(events).toEqual(['asked', command])
  })

  test('is left alone after a no', async () => {
    const { events, ensure } = machine({ answer: false })
    await expect(ensure()).rejects.toThrow(`sudo ${APT}`)
    expect(events).toEqual(['asked'])
  })

  test.each([
    ['no terminal', {}, `sudo apt-get update && sudo ${APT}`],
    ['no sudo', { programs: ['apt-get'], answer: true }, `as root, then try again:\n  apt-get`],
    ['no known installer', { programs: [], root: true }, 'lacks tmux 3.2 or later. Install that'],
    ['no Homebrew', { platform: 'darwin', answer: true }, 'Install Homebrew'],
    ['root on macOS', { platform: 'darwin', programs: ['brew'], root: true }, 'as yourself'],
  ])('with %s is explained, and nothing runs', async (_, situation, advice) => {
    const { events, ensure } = machine(situation)
    await expect(ensure()).rejects.toThrow(advice)
    expect(events).toEqual([])
  })

  test('is reported if the installer fails or does not provide it', async () => {
    await expect(machine({ root: true, status: 100 }).ensure()).rejects.toThrow('status 100')
    await expect(machine({ root: true, provides: false }).ensure()).rejects.toThrow(
      'did not provide tmux 3.2 or later',
    )
  })
})

test('Xvfb and a compiler are needed only on Linux, and only when they will be used', () => {
  const needs = (platform: string, used: boolean) =>
    systemNeeds({ platform, compiling: used, testing: used })
      .map(({ what }) => what)
      .join()
  expect(needs('linux', true)).toMatch(/compiler.*Xvfb/)
  expect(needs('linux', false)).not.toMatch(/compiler|Xvfb/)
  expect(needs('darwin', true)).toBe('tmux 3.2 or later,git,curl,jq,ssh and sshd,nats-server')
})

test('tmux is recent enough from 3.2', () => {
  const recent = ['tmux 3.2', 'tmux 3.10a', 'tmux 4.0', 'tmux next-3.7', 'tmux master']
  expect([...recent, 'tmux 3.1c', 'tmux 2.9', ''].filter(isRecentTmux)).toEqual(recent)
})
