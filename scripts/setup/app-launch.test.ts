import { expect, test } from 'vitest'
import { appArguments, appEnvironment } from './app-launch.mjs'
import { requireDisplay } from './display.mjs'

test('only root runs without the Chromium sandbox', () => {
  expect(appArguments(0)).toContain('--no-sandbox')
  expect(appArguments(1000)).not.toContain('--no-sandbox')
})

test("the app gets the user's environment, without what npm added", () => {
  const env = appEnvironment(
    { folder: '/runtime', binary: '/runtime/electron' },
    {
      PATH: '/muster/node_modules/.bin:/npm/run-script/lib/node-gyp-bin:/home/bin:/usr/bin',
      npm_config_prefix: '/usr',
      ELECTRON_RUN_AS_NODE: '1',
      NPM_TOKEN: 'own',
    },
  )
  expect(env).toEqual({
    PATH: '/home/bin:/usr/bin',
    NPM_TOKEN: 'own',
    ELECTRON_OVERRIDE_DIST_PATH: '/runtime',
  })
})

test('a window needs X or Wayland on Linux, and neither on macOS', () => {
  expect(() => requireDisplay('npm start', {}, 'linux')).toThrow(
    /muster serve.*xvfb-run -a npm start/s,
  )
  expect(() => requireDisplay('npm start', { DISPLAY: ':0' }, 'linux')).not.toThrow()
  expect(() => requireDisplay('npm start', { WAYLAND_DISPLAY: 'w' }, 'linux')).not.toThrow()
  expect(() => requireDisplay('npm start', {}, 'darwin')).not.toThrow()
})
