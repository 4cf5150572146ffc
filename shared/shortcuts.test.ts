import { describe, expect, it } from 'vitest'
import {
  ACTIONS,
  actionFor,
  CARD_ACTIONS,
  cardActionFor,
  describeShortcut,
  type KeyPress,
} from './shortcuts'

const press = (key: string, code: string, rest: Partial<KeyPress>): KeyPress => ({
  key,
  code,
  ctrlKey: false,
  shiftKey: false,
  altKey: false,
  metaKey: false,
  isComposing: false,
  ...rest,
})
const ctrlShift = { ctrlKey: true, shiftKey: true }

describe('shortcuts', () => {
  it('take Cmd on macOS and Ctrl+Shift on Linux', () => {
    expect(actionFor(press('k', 'KeyK', { metaKey: true }), 'mac')).toBe('palette')
    expect(actionFor(press('K', 'KeyK', ctrlShift), 'linux')).toBe('palette')
    expect(actionFor(press('K', 'KeyK', ctrlShift), 'mac')).toBeNull()
    expect(actionFor(press('k', 'KeyK', { metaKey: true }), 'linux')).toBeNull()
  })

  it('leave control codes to the terminal', () => {
    expect(actionFor(press('c', 'KeyC', { ctrlKey: true }), 'linux')).toBeNull()
    expect(actionFor(press('_', 'Minus', ctrlShift), 'linux')).toBeNull()
    expect(actionFor(press('_', 'BracketRight', ctrlShift), 'linux')).toBeNull()
    expect(actionFor(press('Enter', 'Enter', { shiftKey: true }), 'linux')).toBeNull()
  })

  it('do not fire while an input method composes', () => {
    const enter = press('Enter', 'Enter', ctrlShift)
    expect(actionFor(enter, 'linux')).toBe('zoom')
    expect(actionFor({ ...enter, isComposing: true }, 'linux')).toBeNull()
    expect(actionFor({ ...enter, keyCode: 229 }, 'linux')).toBeNull()
  })

  it('follow the letter on Latin layouts and the position on others', () => {
    expect(actionFor(press('K', 'KeyV', ctrlShift), 'linux')).toBe('palette')
    expect(actionFor(press('Л', 'KeyK', ctrlShift), 'linux')).toBe('palette')
  })

  it.each(['mac', 'linux'] as const)('give each action its own key on %s', (platform) => {
    const actions = [...ACTIONS, ...CARD_ACTIONS]
    const keys = new Set(actions.map((action) => describeShortcut(action, platform)))
    expect(keys.size).toBe(actions.length)
  })

  it('allow a card by a chord that is no shortcut elsewhere, and by no key that types', () => {
    expect(cardActionFor(press('Y', 'KeyY', ctrlShift), 'linux')).toBe('allow')
    expect(actionFor(press('Y', 'KeyY', ctrlShift), 'linux')).toBeNull()
    for (const held of [{}, { shiftKey: true }, { ctrlKey: true }, { ...ctrlShift, altKey: true }])
      expect(cardActionFor(press('y', 'KeyY', held), 'linux')).toBeNull()
  })
})
