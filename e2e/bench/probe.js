// The stopwatch inside a page, the same for Muster and the baselines. Times are ms since 1970.
globalThis.probe ??= (() => {
  const GIVE_UP_MS = 120_000
  const now = () => performance.timeOrigin + performance.now()
  const elements = () => [...document.querySelectorAll('[data-terminal]')]
  const terminalOf = (name) => elements().findLast((at) => at.dataset.terminal === name)?.terminal
  const lineOf = ({ buffer: { active } }, row) => active.getLine(row)?.translateToString(true) ?? ''
  const cursorLine = (terminal) =>
    lineOf(terminal, terminal.buffer.active.baseY + terminal.buffer.active.cursorY)
  const beforeCursor = (terminal) => cursorLine(terminal)[terminal.buffer.active.cursorX - 1]

  /** Called within a frame, it settles once that frame's layout and painting are done. */
  const frameEnd = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => resolve(now())
      port2.postMessage(null)
    })

  const orGiveUp = (what, wait) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`Gave up waiting for ${what}.`)), GIVE_UP_MS)
      wait((value) => {
        clearTimeout(timer)
        resolve(value)
      })
    })

  const rendered = (terminal, what, holds) =>
    orGiveUp(what, (done) => {
      const listener = terminal.onRender(() => {
        if (!holds()) return
        listener.dispose()
        done(frameEnd())
      })
    })

  /** xterm.js draws text into the DOM within a frame, so the change is seen before its end. */
  const drawn = (what, holds) =>
    orGiveUp(what, (done) => {
      const observer = new MutationObserver(() => check())
      const check = () => {
        if (!holds()) return
        observer.disconnect()
        done(frameEnd())
      }
      observer.observe(document, { childList: true, subtree: true })
      check()
    })

  const shows = (element, text) =>
    element.querySelector('.xterm-rows')?.textContent.includes(text) ?? false

  const inView = () =>
    elements().filter((element) => {
      const { top, height } = element.getBoundingClientRect()
      return top >= 0 && top + height / 2 < innerHeight
    })

  const nextEvent = (type) =>
    new Promise((resolve) => {
      const note = ({ timeStamp }) => resolve(performance.timeOrigin + timeStamp)
      addEventListener(type, note, { capture: true, once: true })
    })

  let armed

  return {
    shown: (count, text) =>
      drawn(`${count} terminals`, () => elements().filter((at) => shows(at, text)).length >= count),

    inView: () => inView().map((element) => element.dataset.terminal),

    look(name) {
      const { cols, rows, options } = terminalOf(name)
      return { cols, rows, fontSize: options.fontSize }
    },

    /** The next key is timed from its press until this terminal has painted it. */
    armEcho(name, key) {
      const terminal = terminalOf(name)
      if (document.activeElement !== terminal.textarea) terminal.focus()
      const echoed = rendered(terminal, `the echo of ${key}`, () => beforeCursor(terminal) === key)
      armed = Promise.all([nextEvent('keydown'), echoed])
    },

    /** The next click is timed until the terminal has painted `last` and holds `first` as well. */
    armSwitch(name, first, last) {
      const painted = drawn(`the history of ${name}`, () => {
        const element = elements().findLast((at) => at.dataset.terminal === name)
        if (!element || !shows(element, last)) return false
        const { terminal } = element
        for (let row = 0; row < terminal.buffer.active.length; row++) {
          if (lineOf(terminal, row).includes(first)) return true
        }
        return false
      })
      armed = Promise.all([nextEvent('mousedown'), painted])
    },

    result: () => armed,

    async write(name, text, last) {
      const element = elements().find((at) => at.dataset.terminal === name)
      element.terminal.write('\x1bc')
      await drawn('an empty screen', () => !shows(element, last))
      // A click comes at any moment of a frame, and so does this.
      await new Promise((resolve) => setTimeout(resolve, 100 + Math.random() * 17))
      const began = now()
      element.terminal.write(text)
      return [began, await drawn('the lines', () => shows(element, last))]
    },

    centreOf(selector) {
      const element = document.querySelector(selector)
      element.scrollIntoView({ block: 'nearest' })
      const { x, y, width, height } = element.getBoundingClientRect()
      return { x: x + width / 2, y: y + height / 2 }
    },

    /** How often a second each of these terminals is drawn, on average. */
    async paintRate(names, ms) {
      let paints = 0
      const listeners = names.map((name) => terminalOf(name).onRender(() => paints++))
      await new Promise((resolve) => setTimeout(resolve, ms))
      for (const listener of listeners) listener.dispose()
      return (paints * 1000) / ms / names.length
    },
  }
})()
