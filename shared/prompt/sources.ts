import { z } from 'zod'
import { Intelligence } from '../message'
import { PromptFile, Root } from './files'

/** The keys are iapeer's, in its order. */
export const Identity = z.object({
  personality: z.string(),
  description: z.string(),
  'peer-cwd': z.string(),
  platform: z.string(),
  os_version: z.string(),
  user: z.string(),
  hostname: z.string(),
  today: z.string(),
})
export type Identity = z.infer<typeof Identity>

export const KnownPeer = z.object({
  name: z.string(),
  description: z.string(),
  runtime: z.string(),
  intelligence: Intelligence,
})
export type KnownPeer = z.infer<typeof KnownPeer>

/** All that a prompt is made from. */
export const PromptSources = z.object({
  /** Null for the global scope alone, which is nobody's whole prompt. */
  identity: Identity.nullable(),
  known: z.array(KnownPeer),
  userHome: z.string(),
  /** A folder scope that is the global one too is left out. */
  roots: z.array(Root),
  files: z.array(PromptFile),
  /** The peer's `promptOff`. */
  off: z.array(z.string()),
  /** The peer is given no composed prompt at all. */
  withheld: z.boolean().optional(),
  /** The peer is told how to ask for a review. */
  reviewed: z.boolean().optional(),
})
export type PromptSources = z.infer<typeof PromptSources>
