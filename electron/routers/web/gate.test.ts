import { expect, test } from 'vitest'
import { readWebOptions } from '#adapters/routers/web'
import { ADDRESSES_REMEMBERED, FAILURES_WITHIN_MS, Failures, isOwnPage, MAX_FAILURES } from './gate'

const TAILNET = { url: 'https://laptop.example.ts.net' }
const LAN = { listen: '192.0.2.7:7420', cert: '/c', key: '/k' }

test.each([
  [{}, '127.0.0.1:7420', 'http://127.0.0.1:7420', true],
  [{}, 'localhost:9000', 'http://localhost:9000', true],
  [{}, '[::1]:7420', 'http://[::1]:7420', true],
  [{}, '127.0.0.1:7420', 'http://127.0.0.1:3000', false],
  [{}, '127.0.0.1:7420', 'null', false],
  [{}, '127.0.0.1:7420', undefined, false],
  [{}, 'rebound.test:7420', 'http://rebound.test:7420', false],
  [{}, '127.0.0.1.rebound.test', 'http://127.0.0.1.rebound.test', false],
  [{}, 'rebound.test@127.0.0.1', 'http://127.0.0.1', false],
  [TAILNET, 'laptop.example.ts.net', TAILNET.url, true],
  [TAILNET, '127.0.0.1:7420', TAILNET.url, true],
  [TAILNET, 'laptop.example.ts.net', 'http://laptop.example.ts.net', false],
  [LAN, '192.0.2.7:7420', 'https://192.0.2.7:7420', true],
  [LAN, '192.0.2.8:7420', 'https://192.0.2.8:7420', false],
])('with %j, Host %s and Origin %s pass: %s', (options, host, origin, passes) => {
  expect(isOwnPage({ host, origin }, readWebOptions(options))).toBe(passes)
})

test.each([
  [{ listen: '192.0.2.7:7420' }, /not loopback, so it needs TLS/],
  [{ listen: '[::]:7420', insecure: 'yes' }, /also give url/],
  [{ listen: '0:7420', insecure: 'yes' }, /also give url/],
  [{ url: 'http://laptop.test' }, /use https/],
  [{ url: 'https://laptop.test/muster' }, /not the address of a site/],
  [{ listen: 'localhost' }, /not an address/],
  [{ listen: '99999' }, /not an address/],
  [{ listen: '192.0.2.7:7420', insecure: 'no' }, /yes, or left out/],
  [{ cert: '/c' }, /both options/],
])('%j is refused', (options, words) => {
  expect(() => readWebOptions(options)).toThrow(words)
})

test('failures count against their own address, for a minute', () => {
  const failures = new Failures()
  for (let count = 0; count < MAX_FAILURES; count++) failures.note('a', 0)
  expect([failures.tooMany('a', 1), failures.tooMany('b', 1)]).toEqual([true, false])
  expect(failures.tooMany('a', FAILURES_WITHIN_MS)).toBe(false)
})

test.each(['a', ''])('the oldest address is forgotten, also if it is %j', (oldest) => {
  const failures = new Failures()
  for (let count = 0; count < MAX_FAILURES; count++) failures.note(oldest, 0)
  for (let other = 0; other < ADDRESSES_REMEMBERED; other++) failures.note(String(other), 0)
  expect(failures.tooMany(oldest, 1)).toBe(false)
})
