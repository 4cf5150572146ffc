import type { Inbox } from '../approvals/inbox'
import type { Core } from '../core'
import type { PostOffice } from '../mail/post-office'

export function startActivity(_core: Core, _parts: { inbox: Inbox; post: PostOffice }): void {}
