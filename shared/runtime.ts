import { z } from 'zod'
import { Trust } from './peer'
import { RouterOffer } from './router'

export const Control = z.enum(['interrupt', 'compact', 'clear'])
export type Control = z.infer<typeof Control>

/** What a runtime offers. Views are drawn from this, so none of them names a runtime. */
export const Runtime = z.object({
  id: z.string(),
  label: z.string(),
  /**
   * An `agent` has a binary and takes messages. A `program` runs the peer's `args`. A `router` has
   * no model, and ties the fleet to something outside it.
   */
  kind: z.enum(['agent', 'program', 'router']),
  router: RouterOffer.optional(),
  /** The peer settings that mean something to it, beyond name, description, folder and args. */
  settings: z.array(
    z.enum([
      'approval',
      'breakers',
      'trust',
      'model',
      'effort',
      'disallowedTools',
      'writableRoots',
      'display',
      'promptMode',
      'tier',
      'delegation',
      'review',
      'globalInstructions',
      'items',
      'nature',
      'powers',
      'binary',
      'options',
    ]),
  ),
  /** The things that it asks separately to be trusted with. */
  trusts: z.array(Trust.keyof()),
  /** Suggestions; any model name is accepted. */
  models: z.array(z.string()),
  efforts: z.array(z.string()),
  /** How the names of models with no effort begin. */
  effortless: z.array(z.string()),
  /** The events that a library hook can run on. */
  hookEvents: z.array(z.string()),
  controls: z.array(Control),
  /** What a gated peer is asked about and what not, since no two runtimes agree. */
  gating: z.string(),
  /** Why yolo cannot work on this machine, if it cannot. */
  yoloRefusal: z.string().nullable(),
})
export type Runtime = z.infer<typeof Runtime>

export const Installation = z.discriminatedUnion('found', [
  z.object({
    found: z.literal(true),
    runtime: z.string(),
    path: z.string(),
    version: z.string().nullable(),
    testedVersion: z.string(),
    /** Null where the runtime did not say. */
    loggedIn: z.boolean().nullable(),
  }),
  z.object({ found: z.literal(false), runtime: z.string(), problem: z.string() }),
])
export type Installation = z.infer<typeof Installation>
