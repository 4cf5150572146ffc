import { expect, test } from 'vitest'
import { addressOf } from './conda.mjs'
import { chooseRuntime, FALLBACK, OFFICIAL } from './electron.mjs'

function machine({
  env = {},
  platform = 'linux-x64',
  hasMicromamba = true,
  installed = [] as string[],
  online = true,
}) {
  const steps: string[] = []
  const said: string[] = []
  const chosen = chooseRuntime({
    env,
    platform,
    hasMicromamba,
    holdsElectron: (folder) => installed.includes(folder),
    say: (line) => said.push(line),
    download: async () => {
      steps.push('download')
      return online ? null : 'fetch failed'
    },
    installFallback: async () => void steps.push('conda'),
  })
  return { chosen, steps, said }
}

const override = { ELECTRON_OVERRIDE_DIST_PATH: '/opt/electron' }
const CI = { CI: 'true' }

test.each([
  ['the override', { env: override, installed: [OFFICIAL, '/opt/electron'] }, '/opt/electron', []],
  ['the official one if both are there', { installed: [FALLBACK, OFFICIAL] }, OFFICIAL, []],
  ['an installed fallback, with no new attempt', { installed: [FALLBACK] }, FALLBACK, []],
  ['the download', {}, OFFICIAL, ['download']],
  ['conda-forge if the download fails', { online: false }, FALLBACK, ['download', 'conda']],
  ['conda-forge at once in CI', { env: CI }, FALLBACK, ['conda']],
  ['the download in CI on macOS', { env: CI, platform: 'darwin-arm64' }, OFFICIAL, ['download']],
  [
    'the download in CI with no micromamba',
    { env: CI, hasMicromamba: false },
    OFFICIAL,
    ['download'],
  ],
])('chooses %s', async (_, situation, folder, expectedSteps) => {
  const { chosen, steps } = machine(situation)
  expect(await chosen).toBe(folder)
  expect(steps).toEqual(expectedSteps)
})

test('says that it falls back, and why', async () => {
  const { chosen, said } = machine({ online: false })
  await chosen
  expect(said.join('\n')).toMatch(/failed \(fetch failed\).*Electron 41 from conda-forge/s)
})

test.each([
  [
    'the override is wrong',
    { env: override, installed: [OFFICIAL] },
    '/opt/electron, which has no',
  ],
  ['micromamba is missing', { online: false, hasMicromamba: false }, 'install micromamba'],
  [
    'Arm has no fallback',
    { online: false, platform: 'linux-arm64' },
    'no other build for linux-arm64',
  ],
])('says what to do when %s', async (_, situation, advice) => {
  const { chosen, steps } = machine(situation)
  await expect(chosen).rejects.toThrow(advice)
  expect(steps).not.toContain('conda')
})

test('takes only the pinned build from a channel listing', () => {
  const pin = { name: 'carrier', version: '1', build: 'b_1', sha256: '' }
  const listing = (...builds: string[]) =>
    JSON.stringify({
      result: { pkgs: builds.map((build) => ({ build, url: `file:///${build}` })) },
    })
  expect(addressOf(pin, listing('b_0', 'b_1'))).toBe('file:///b_1')
  expect(() => addressOf(pin, listing('b_0'))).toThrow('does not offer carrier 1 b_1')
  expect(() => addressOf(pin, 'No entries')).toThrow('no package list')
})
