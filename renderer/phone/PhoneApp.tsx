import { Inbox, LayoutList, type LucideIcon, ShieldCheck, Unplug } from 'lucide-react'
import { Tooltip } from 'radix-ui'
import { type ReactNode, useEffect, useMemo } from 'react'
import { Toasts } from '../app/Toasts'
import { Approvals } from '../approvals/Approvals'
import { useWaitingCount } from '../approvals/CardList'
import { CardPlace } from '../approvals/place'
import { useFleet } from '../state/fleet'
import { useCredential } from './credential'
import { FleetScreen } from './FleetScreen'
import { MailScreen } from './MailScreen'
import { PairScreen, useOfferedCode } from './PairScreen'
import { PaneScreen } from './PaneScreen'
import { NotGranted, Screen } from './Screen'
import { go, type Place, useMay, usePhone } from './state'
import { ThreadScreen } from './ThreadScreen'
import '../app/banner.css'
import './phone.css'
// Each refines the frame's styles, so it comes after them.
import './pair-screen.css'
import './pane-screen.css'
import './thread-screen.css'

/** On a small screen a toast always covers something. */
const TOAST_MS = 10_000

export function PhoneApp(): ReactNode {
  const paired = useCredential(({ token }) => token !== null)
  const code = useOfferedCode(({ code }) => code)
  const mayDecide = useMay('approve')
  const place = useMemo(
    () => ({
      mayDecide,
      offersRules: false,
      goToPane: (peer: string) => go({ tab: 'fleet', peer }),
    }),
    [mayDecide],
  )
  if (!paired || code) return <PairScreen key={code} />
  return (
    <Tooltip.Provider>
      <CardPlace value={place}>
        <div className="phone">
          <Offline />
          <div className="phone-stage">
            <Current />
            <Toasts lifeMs={TOAST_MS} />
          </div>
          <TabBar />
        </div>
      </CardPlace>
    </Tooltip.Provider>
  )
}

function Offline(): ReactNode {
  const lost = useFleet(
    ({ connected, engine, offlineReason }) => !connected && (engine ?? offlineReason) !== null,
  )
  const reason = useFleet((fleet) => fleet.offlineReason)
  if (!lost) return null
  return (
    <p className="banner" data-tone="bad" role="alert">
      <Unplug />
      <span>{reason ?? 'The connection is lost.'} Trying again…</span>
    </p>
  )
}

function Current(): ReactNode {
  const { place, device } = usePhone()
  if (!device) return <main className="phone-screen" />
  if (place.tab === 'fleet')
    return place.peer ? <PaneScreen key={place.peer} id={place.peer} /> : <FleetScreen />
  if (place.tab === 'mail')
    return place.pair ? <ThreadScreen key={place.pair.join()} pair={place.pair} /> : <MailScreen />
  const sees = device.powers.some((power) => power === 'view' || power === 'approve')
  return (
    <Screen title="Approvals">{sees ? <Approvals /> : <NotGranted what="see requests" />}</Screen>
  )
}

function TabBar(): ReactNode {
  const current = usePhone(({ place }) => place.tab)
  const unread = usePhone((phone) => phone.unread.length)
  const waiting = useWaitingCount()
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Muster` : 'Muster'
  }, [waiting])
  const tabs: [Place['tab'], string, LucideIcon, number][] = [
    ['fleet', 'Fleet', LayoutList, 0],
    ['approvals', 'Approvals', ShieldCheck, waiting],
    ['mail', 'Mail', Inbox, unread],
  ]
  return (
    <nav className="phone-tabs" aria-label="Views">
      {tabs.map(([tab, label, Icon, count]) => (
        <button
          key={tab}
          type="button"
          aria-current={tab === current && 'page'}
          onClick={() => go({ tab })}
        >
          <Icon />
          {label}
          {count > 0 && (
            <span className="badge" data-tone={tab === 'mail' ? 'unread' : 'attention'}>
              {count}
            </span>
          )}
        </button>
      ))}
    </nav>
  )
}
