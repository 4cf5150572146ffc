import type { McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { JobOrder } from '#shared/job'
import { parseOrRefuse, Refusal } from '#shared/refusal'
import { asJson, type ToolUser } from './tools'

export function registerJobTools(server: McpServer, { engine }: ToolUser): void {
  server.registerTool(
    'run_job',
    {
      description:
        "Run a command, or read or write a file, in a worker's folder on another machine. The owner is asked first. The result comes as mail after your turn has ended, so do not wait for it.",
      inputSchema: z.object({
        worker: z.string().optional().describe('NAME or HOST/NAME. Needed if there are several.'),
        command: z.string().optional(),
        read: z.string().optional().describe('A path in its folder.'),
        write: z.string().optional().describe('A path in its folder, which gets `content`.'),
        content: z.string().optional(),
        safe_to_repeat: z.boolean().optional().describe('Run it again if the worker dies.'),
      }),
    },
    async ({ worker, command, read, write, content = '', safe_to_repeat }) => {
      if ([command, read, write].filter(Boolean).length !== 1)
        throw new Refusal('invalid', 'Give exactly one of command, read and write.')
      const base64 = Buffer.from(content).toString('base64')
      const task = command
        ? { type: 'command', command }
        : read
          ? { type: 'read', path: read }
          : { type: 'write', path: write, base64 }
      const order = parseOrRefuse(JobOrder, {
        worker: worker || undefined,
        task,
        repeatable: safe_to_repeat,
      })
      const { id, state } = await engine.call('job.run', order)
      return asJson({ id, state })
    },
  )
}
