import { expect, test } from 'vitest'
import { CODE_MS, Invitations, MAX_WRONG_CODES } from './invitations'

function invited() {
  const invitations = new Invitations()
  const { code } = invitations.make('web', ['view'], 1000)
  return {
    invitations,
    code,
    redeem: (given = code, now = 1000) => invitations.redeem('web', given, now),
  }
}

test('a code works once, however it is typed, and only with its router', () => {
  const { invitations, code, redeem } = invited()
  expect(() => invitations.redeem('telegram', code, 1000)).toThrow('wrong')
  expect(redeem(` ${code.toLowerCase().replaceAll('0', 'o').replace(/.{5}/, '$&-')}`)).toEqual([
    'view',
  ])
  expect(redeem).toThrow('used')
})

test('a code is void when it is old, replaced, withdrawn or guessed at', () => {
  const endings = [
    ({ code, redeem }) => expect(() => redeem(code, 1000 + CODE_MS)).toThrow(),
    ({ code, redeem }) => expect(() => redeem(code, 999)).toThrow(),
    ({ invitations }) => invitations.make('web', ['type'], 1000),
    ({ invitations, code }) => invitations.withdraw(code),
    ({ redeem }) => {
      for (let tries = 0; tries < MAX_WRONG_CODES; tries++) expect(() => redeem('WRONG')).toThrow()
    },
  ]
  for (const end of endings) {
    const invitation = invited()
    end(invitation)
    expect(invitation.redeem).toThrow('wrong, used or too old')
  }
})
