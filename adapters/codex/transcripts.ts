import type { Transcripts } from '../transcripts'

export const transcripts: Transcripts = { read: () => null }
