import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fingerprint } from './bundles.mjs'
import { dependenciesCurrent } from './dependencies.mjs'
import { requireSupportedHost } from './prepare.mjs'

function checkout() {
  const root = mkdtempSync(join(tmpdir(), 'muster-checkout-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const write = (path: string, content: unknown) => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), JSON.stringify(content))
  }
  return { root, write }
}

test('dependencies are installed again only when the lock file asks for something else', () => {
  const { root, write } = checkout()
  const lock = (version: string) =>
    write('package-lock.json', {
      packages: { '': {}, a: { version }, 'other-platform': { version, optional: true } },
    })
  lock('1.0.0')
  expect(dependenciesCurrent(root)).toBe(false)
  write('node_modules/.package-lock.json', { packages: { a: { version: '1.0.0' } } })
  expect(dependenciesCurrent(root)).toBe(true)
  lock('1.0.1')
  expect(dependenciesCurrent(root)).toBe(false)
})

test('a build goes stale with its sources, and not with tests or docs', () => {
  const { root, write } = checkout()
  write('renderer/grid/Tile.tsx', 'one')
  const built = fingerprint(root)
  write('renderer/grid/Tile.tsx', 'one')
  write('renderer/grid/layout.test.ts', 'test')
  write('docs/page.md', 'text')
  expect(fingerprint(root)).toBe(built)
  write('renderer/grid/Tile.tsx', 'two')
  expect(fingerprint(root)).not.toBe(built)
})

test.each(['20.19.0', '22.12.0', '24.1.0'])('Node %s is accepted', (version) => {
  expect(() => requireSupportedHost('linux', version)).not.toThrow()
})

test.each(['18.20.0', '20.18.3', '21.7.0', '22.11.0'])('Node %s is refused by name', (version) => {
  expect(() => requireSupportedHost('darwin', version)).toThrow(`This is Node ${version}`)
})

test('Windows is pointed to WSL', () => {
  expect(() => requireSupportedHost('win32', '24.1.0')).toThrow('WSL')
})
