import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocket } from 'ws'
import { z } from 'zod'

const RETRY_MS = 10

const Reply = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
})
const Evaluation = z.object({
  result: z.object({ value: z.unknown().optional() }),
  exceptionDetails: z.object({ exception: z.object({ description: z.string() }) }).optional(),
})
const Targets = z.array(z.object({ type: z.string(), url: z.string(), id: z.string() }))

/**
 * A page's debugger with no domain switched on. Playwright's would add time and memory to both
 * sides of a ratio, which flatters the slower one.
 */
export class DevTools {
  readonly #socket: WebSocket
  readonly #waiting = new Map<number, (reply: z.infer<typeof Reply>) => void>()
  #nextId = 1

  private constructor(socket: WebSocket) {
    this.#socket = socket
    socket.on('message', (data) => {
      const reply = Reply.parse(JSON.parse(String(data)))
      if (reply.id !== undefined) this.#waiting.get(reply.id)?.(reply)
    })
    socket.on('error', () => socket.terminate())
    socket.on('close', () => {
      for (const answer of this.#waiting.values())
        answer({ error: { message: 'The page is gone.' } })
    })
  }

  /** Waits until the app has begun to load its page. */
  static async connect(address: string): Promise<DevTools> {
    for (;;) {
      const targets = Targets.parse(await (await fetch(`http://${address}/json/list`)).json())
      const page = targets.find(({ type, url }) => type === 'page' && url.includes('://'))
      if (page) {
        const socket = new WebSocket(`ws://${address}/devtools/page/${page.id}`)
        await once(socket, 'open')
        return new DevTools(socket)
      }
      await sleep(RETRY_MS)
    }
  }

  send(method: string, params: object = {}): Promise<unknown> {
    const id = this.#nextId++
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) => {
        this.#waiting.delete(id)
        if (error) reject(new Error(`${method}: ${error.message}`))
        else resolve(result)
      })
      this.#socket.send(JSON.stringify({ id, method, params }), (error) => error && reject(error))
    })
  }

  async evaluate(expression: string): Promise<unknown> {
    const options = { expression, awaitPromise: true, returnByValue: true }
    const { result, exceptionDetails } = Evaluation.parse(
      await this.send('Runtime.evaluate', options),
    )
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description)
    return result.value
  }

  close(): void {
    this.#socket.terminate()
  }
}
