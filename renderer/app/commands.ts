import {
  AArrowDown,
  AArrowUp,
  Armchair,
  ArrowLeft,
  ArrowRight,
  BellOff,
  CalendarClock,
  ChartColumn,
  CheckCheck,
  FilePlus,
  FlaskConical,
  FolderPlus,
  Globe,
  History,
  Import,
  Inbox,
  Keyboard,
  Layers,
  LayoutGrid,
  Library,
  ListFilter,
  ListPlus,
  type LucideIcon,
  Mail,
  MailCheck,
  Maximize2,
  Monitor,
  Moon,
  PanelLeft,
  PanelRight,
  PanelsTopLeft,
  Plus,
  RefreshCw,
  Search,
  Server,
  Settings as SettingsIcon,
  ShieldPlus,
  SkipForward,
  Smartphone,
  SquarePen,
  Sun,
  TextSearch,
  Waypoints,
} from 'lucide-react'
import { flushSync } from 'react-dom'
import { Settings } from '#shared/settings'
import { focusApprovals } from '../approvals/focus'
import { type AppAction, engine } from '../bridge'
import { conversationIsShown, searchConversations } from '../conversation/store'
import { reloadAllAffected } from '../drift/actions'
import { markAllRead, showMail, showNextUnread, writeMessage } from '../mail/store'
import { byUrgency, neighbour } from '../peers/order'
import { searchLibrary } from '../prompts/library/store'
import { chooseSubject, newFile } from '../prompts/store'
import { standingIn, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { TopTab } from '../state/saved-layout'
import { toast, toastError, useToasts } from '../state/toasts'
import {
  closeDialog,
  currentPeer,
  goTo,
  makeCurrent,
  openDialog,
  select,
  showFleet,
  shownPeers,
  showTab,
  useView,
  zoomIn,
} from '../state/view'
import { startDemoWithToasts } from '../welcome/demo'

export const FILTER_ID = 'filter'
export const AUDIT_SEARCH_ID = 'audit-search'

interface Command {
  label: string
  icon: LucideIcon
  run(): void
}

function goToNextWaiting(): void {
  const fleet = useFleet.getState()
  const needed = fleet.peers.filter((peer) => standingIn(fleet, peer) === 'needs-you')
  const ids = byUrgency(needed, () => 'needs-you').map(({ id }) => id)
  const next = neighbour(ids, useLayout.getState().current, 1)
  if (next) {
    useLayout.setState({ approvalsOpen: true })
    goTo(next)
  } else {
    toast('confirmation', 'Nothing needs you.')
  }
}

function showNextTab(): void {
  const tabs = TopTab.options
  flushSync(() => showTab(tabs[tabs.indexOf(useLayout.getState().topTab) + 1] ?? 'fleet'))
  // What had the focus may be gone, and Tab would then start from nowhere.
  if (document.activeElement === document.body)
    document.querySelector<HTMLElement>('.top-tab[aria-selected="true"]')?.focus()
}

function focusOn(tab: TopTab, id: string): void {
  flushSync(() => showTab(tab))
  document.getElementById(id)?.focus()
}

function selectAll(): void {
  showTab('fleet')
  select(shownPeers().map(({ id }) => id))
}

function stepPeer(step: 1 | -1): void {
  const { current, mode, zoomed } = useLayout.getState()
  const ids = shownPeers().map(({ id }) => id)
  const next = neighbour(ids, current, step)
  if (!next) return
  showTab('fleet')
  if (mode === 'list' && !zoomed) makeCurrent(next)
  else goTo(next)
}

/** Zooms the current peer or, if there is none yet, the first. */
function zoomCurrent(): boolean {
  const peer = currentPeer() ?? shownPeers()[0]
  if (peer) zoomIn(peer.id)
  return peer !== undefined
}

function changeSettings(changes: Partial<Settings>): void {
  engine.call('settings.update', changes).catch(toastError)
}

function stepFontSize(step: 1 | -1): void {
  const fontSize = useFleet.getState().settings.fontSize + step
  if (Settings.shape.fontSize.safeParse(fontSize).success) changeSettings({ fontSize })
}

/** The Desk's forms load with its tab, and not at the start. */
function onDesk(name: 'newTask' | 'newSeat' | 'newProject'): void {
  import('../desk/commands').then(({ deskCommands }) => deskCommands[name]()).catch(toastError)
}

/** What the window can do that is not done to a peer. Every shortcut is among these. */
export const commands = {
  newPeer: { label: 'New peer…', icon: Plus, run: () => openDialog({ type: 'new-peer' }) },
  importIapeer: {
    label: 'Import from iapeer…',
    icon: Import,
    run: () => openDialog({ type: 'import' }),
  },
  nextWaiting: { label: 'Next peer that needs you', icon: SkipForward, run: goToNextWaiting },
  focusApprovals: { label: 'Go to approvals', icon: Inbox, run: focusApprovals },
  nextTab: { label: 'Next tab', icon: PanelsTopLeft, run: showNextTab },
  newRule: {
    label: 'New rule…',
    icon: ShieldPlus,
    run: () => openDialog({ type: 'rule', rule: null }),
  },
  searchAudit: {
    label: 'Search the audit',
    icon: History,
    run: () => focusOn('approvals', AUDIT_SEARCH_ID),
  },
  searchConversations: {
    label: 'Search conversations…',
    icon: TextSearch,
    run: () => searchConversations(),
  },
  editPrompt: {
    label: 'Prompt of the current peer',
    icon: Layers,
    run: () => chooseSubject(currentPeer()?.id ?? null),
  },
  globalPrompt: { label: 'Edit the global prompt', icon: Globe, run: () => chooseSubject(null) },
  newPromptFile: { label: 'New prompt file…', icon: FilePlus, run: () => newFile() },
  reloadAll: { label: 'Reload all affected', icon: RefreshCw, run: reloadAllAffected },
  searchLibrary: { label: 'Search the library', icon: Library, run: searchLibrary },
  writeMail: { label: 'Write or broadcast mail', icon: SquarePen, run: writeMessage },
  nextUnread: { label: 'Next unread mail', icon: Mail, run: showNextUnread },
  markMailRead: { label: 'Mark all mail read', icon: MailCheck, run: markAllRead },
  mailMap: { label: 'Map of who talks to whom', icon: Waypoints, run: () => showMail(null) },
  newTask: { label: 'New task…', icon: ListPlus, run: () => onDesk('newTask') },
  newSeat: { label: 'New seat…', icon: Armchair, run: () => onDesk('newSeat') },
  newProject: { label: 'New project…', icon: FolderPlus, run: () => onDesk('newProject') },
  nextPeer: { label: 'Next peer', icon: ArrowRight, run: () => stepPeer(1) },
  previousPeer: { label: 'Previous peer', icon: ArrowLeft, run: () => stepPeer(-1) },
  zoom: {
    label: 'Zoom in or out',
    icon: Maximize2,
    run: () => (useLayout.getState().zoomed ? showFleet() : zoomCurrent()),
  },
  toggleView: {
    label: 'Switch grid and list',
    icon: LayoutGrid,
    run: () => showFleet(useLayout.getState().mode === 'grid' ? 'list' : 'grid'),
  },
  filter: {
    label: 'Filter peers',
    icon: ListFilter,
    run: () => focusOn('fleet', FILTER_ID),
  },
  selectAll: { label: 'Select all peers', icon: CheckCheck, run: selectAll },
  find: {
    label: 'Find in terminal',
    icon: Search,
    run: () =>
      conversationIsShown()
        ? searchConversations()
        : useView.setState({ searching: zoomCurrent() }),
  },
  toggleSidebar: {
    label: 'Show or hide the sidebar',
    icon: PanelLeft,
    run: () => useLayout.setState(({ sidebarOpen }) => ({ sidebarOpen: !sidebarOpen })),
  },
  toggleApprovals: {
    label: 'Show or hide approvals',
    icon: PanelRight,
    run: () => useLayout.setState(({ approvalsOpen }) => ({ approvalsOpen: !approvalsOpen })),
  },
  dismissToasts: {
    label: 'Dismiss notifications',
    icon: BellOff,
    run: () => useToasts.setState({ toasts: [] }),
  },
  fontBigger: { label: 'Bigger terminal text', icon: AArrowUp, run: () => stepFontSize(1) },
  fontSmaller: { label: 'Smaller terminal text', icon: AArrowDown, run: () => stepFontSize(-1) },
  darkTheme: { label: 'Dark theme', icon: Moon, run: () => changeSettings({ theme: 'dark' }) },
  lightTheme: { label: 'Light theme', icon: Sun, run: () => changeSettings({ theme: 'light' }) },
  systemTheme: {
    label: 'System theme',
    icon: Monitor,
    run: () => changeSettings({ theme: 'system' }),
  },
  usage: { label: 'Usage and budget', icon: ChartColumn, run: () => openDialog({ type: 'usage' }) },
  settings: { label: 'Settings…', icon: SettingsIcon, run: () => openDialog({ type: 'settings' }) },
  hosts: {
    label: 'Hosts: peers on other machines…',
    icon: Server,
    run: () => openDialog({ type: 'settings', page: 'hosts' }),
  },
  routers: {
    label: 'Routers: phone, Telegram, voice…',
    icon: Smartphone,
    run: () => openDialog({ type: 'settings', page: 'routers' }),
  },
  schedules: {
    label: 'Schedules…',
    icon: CalendarClock,
    run: () => openDialog({ type: 'settings', page: 'schedules' }),
  },
  shortcuts: {
    label: 'Keyboard shortcuts',
    icon: Keyboard,
    run: () => openDialog({ type: 'shortcuts' }),
  },
  demo: { label: 'Try the demo', icon: FlaskConical, run: startDemoWithToasts },
  palette: { label: 'Go to anything', icon: Search, run: () => openDialog({ type: 'palette' }) },
} satisfies Record<string, Command>

/** Runs once the palette has let go of the focus, which the command may want for something else. */
export function runFromPalette(run: () => void): void {
  flushSync(closeDialog)
  run()
}

export function runShortcut(action: AppAction): void {
  const { dialog } = useView.getState()
  // Any other dialog may hold typing that a shortcut must not throw away.
  if (dialog === null) commands[action].run()
  else if (dialog.type === 'palette' && action === 'palette') closeDialog()
  else if (dialog.type === 'palette') runFromPalette(commands[action].run)
}
