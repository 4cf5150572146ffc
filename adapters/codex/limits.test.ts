import { expect, test } from 'vitest'
import { limitOf } from './limits'

// The errors are the real CLI's.
const retry = (httpStatusCode, additionalDetails) => ({
  message: 'Reconnecting... 1/5',
  codexErrorInfo: { responseStreamDisconnected: { httpStatusCode } },
  additionalDetails,
})
const final = (codexErrorInfo, message) => ({ message, codexErrorInfo, additionalDetails: null })
const withStatus = (kind, httpStatusCode) => ({ [kind]: { httpStatusCode } })

const at = new Date(2026, 11, 25, 14, 31).getTime()
const plain = { at, quotas: [], sameZone: true }

test.each([
  [
    'login',
    401,
    withStatus('httpConnectionFailed', 401),
    'unexpected status 401 Unauthorized: bad key',
    ', url: http://127.0.0.1:1/v1/responses, request id: req_1',
  ],
  [
    'overload',
    529,
    withStatus('httpConnectionFailed', 529),
    'unexpected status 529 <unknown status code>: busy',
    ', url: http://127.0.0.1:1/v1/responses',
  ],
  [
    'overload',
    null,
    'internalServerError',
    'We’re currently experiencing high demand, which may cause temporary errors.',
    '',
  ],
  [
    'rate-limit',
    429,
    withStatus('responseTooManyFailedAttempts', 429),
    'exceeded retry limit, last status: 429 Too Many Requests',
    '',
  ],
  [
    'rate-limit',
    null,
    'rateLimitExceeded',
    'rate limit exceeded: Rate limit reached for gpt.',
    ' Please try again in 1.2s.',
  ],
])(
  '%s with status %s is one limit from the first retry to the last error',
  (cause, status, kind, text, passing) => {
    const limit = { cause, text, resetsAt: null }
    const spent = { ...plain, quotas: [{ usedPercent: 100, resetsAt: 5 }] }
    expect(limitOf(retry(status, text + passing), spent)).toEqual(limit)
    expect(limitOf(final(kind, text + passing), spent)).toEqual(limit)
  },
)

test('a bad request and a broken connection are no limits', () => {
  expect(limitOf(final('other', '{"error":{"message":"429 is too long"}}'), plain)).toBeNull()
  expect(limitOf(retry(null, 'stream disconnected before completion'), plain)).toBeNull()
})

const quotas = [
  { usedPercent: 100, resetsAt: 1000 },
  { usedPercent: 40, resetsAt: 9000 },
]

test.each([
  ['at 2:33 PM', { quotas }, 1_000_000],
  ['at 2:33 PM', {}, new Date(2026, 11, 25, 14, 34).getTime()],
  ['at Jan 2nd, 2027 12:05 AM', {}, new Date(2027, 0, 2, 0, 6).getTime()],
  ['at 2:33 PM', { sameZone: false }, null],
  ['later', { quotas: quotas.slice(1) }, null],
])('"try again %s", with %j, resets at %s', (when, circumstances, resetsAt) => {
  const error = final(
    'usageLimitExceeded',
    `You’ve hit your usage limit. Buy more or try again ${when}.`,
  )
  expect(limitOf(error, { ...plain, ...circumstances })).toMatchObject({
    cause: 'rate-limit',
    resetsAt,
  })
})
