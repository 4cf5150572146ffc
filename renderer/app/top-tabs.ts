import {
  Activity,
  Layers,
  LayoutGrid,
  type LucideIcon,
  Mail,
  ShieldCheck,
  SquareKanban,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { ActivityTab } from '../activity/ActivityTab'
import { useWaitingCount } from '../approvals/CardList'
import { onDemand } from '../controls/on-demand'
import { useUnreadCount } from '../mail/store'
import type { TopTab } from '../state/saved-layout'
import { ApprovalsTab } from './ApprovalsTab'
import { FleetTab } from './FleetTab'
import { Main } from './Main'

const PromptsTab = onDemand(async () => (await import('../prompts/PromptsTab')).PromptsTab, Main)
const MailTab = onDemand(async () => (await import('../mail/MailTab')).MailTab, Main)
const DeskTab = onDemand(async () => (await import('../desk/DeskTab')).DeskTab, Main)

interface TabEntry {
  label: string
  icon: LucideIcon
  /** More words by which the palette finds it. */
  holds: string
  View(props: object): ReactNode
  /** The number beside its label. */
  count?: { use(): number; tone: 'attention' | 'unread' }
}

/** The top bar, the palette and the Next Tab shortcut are all drawn from this. */
export const TOP_TABS: Record<TopTab, TabEntry> = {
  fleet: { label: 'Fleet', icon: LayoutGrid, holds: 'peers and panes', View: FleetTab },
  approvals: {
    label: 'Approvals',
    icon: ShieldCheck,
    holds: 'cards, rules and audit',
    View: ApprovalsTab,
    count: { use: useWaitingCount, tone: 'attention' },
  },
  prompts: { label: 'Prompts', icon: Layers, holds: 'layers and library', View: PromptsTab },
  mail: {
    label: 'Mail',
    icon: Mail,
    holds: 'messages and who talks to whom',
    View: MailTab,
    count: { use: useUnreadCount, tone: 'unread' },
  },
  desk: { label: 'Desk', icon: SquareKanban, holds: 'seats, tasks and reviews', View: DeskTab },
  activity: { label: 'Activity', icon: Activity, holds: 'timeline and replay', View: ActivityTab },
}
