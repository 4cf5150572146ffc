import { describe, expect, it } from 'vitest'
import { planQuit, type Quitting } from './quit-plan'

const usual: Quitting = { host: 'window', onQuit: 'serve', runningPeers: 2, demo: false }

describe('planQuit', () => {
  it.each<[string, Partial<Quitting>, boolean, string | null]>([
    ['hands running peers over', {}, false, 'start'],
    ['leaves nothing behind for an idle fleet', { runningPeers: 0 }, false, null],
    ['leaves peers alone when asked', { onQuit: 'leave' }, false, null],
    ['puts peers to sleep when asked', { onQuit: 'sleep' }, true, null],
    ['never hands the demo over', { demo: true }, false, null],
    ['keeps a background engine that has work', { host: 'background' }, false, null],
    ['ends a background engine with none', { host: 'background', runningPeers: 0 }, false, 'end'],
    ['ends a background engine when asked', { host: 'background', onQuit: 'sleep' }, true, 'end'],
    ["does not touch the owner's own engine", { host: 'serve', onQuit: 'sleep' }, false, null],
  ])('%s', (_title, change, sleepPeers, background) => {
    expect(planQuit({ ...usual, ...change })).toEqual({ sleepPeers, background })
  })
})
