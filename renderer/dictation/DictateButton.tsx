import { Mic } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { useFleet } from '../state/fleet'
import { toast, toastError } from '../state/toasts'
import { record } from './recording'
import './dictation.css'

const FACES = { idle: '', opening: '', listening: 'Listening…', transcribing: 'Transcribing…' }

/** Push to talk. What was said goes into the box, and is sent only as any other text there. */
export function DictateButton({ onText }: { onText(text: string): void }): ReactNode {
  const offered = useFleet((fleet) => fleet.peers.some(({ report }) => report?.transcribes))
  const [phase, setPhase] = useState<keyof typeof FACES>('idle')
  const held = useRef<AbortController>(null)
  const release = (): void => held.current?.abort()
  useEffect(() => release, [offered])
  if (!offered) return null

  const dictate = async (): Promise<void> => {
    held.current = new AbortController()
    setPhase('opening')
    const audio = await record(held.current.signal, () => setPhase('listening'))
    if (audio === null) return void toast('confirmation', 'Hold the button down while you speak.')
    setPhase('transcribing')
    const text = await engine.call('speech.transcribe', { audio })
    if (text) onText(text)
    else toast('confirmation', 'The transcriber heard nothing.')
  }
  const press = (): void => {
    if (phase !== 'idle') return
    dictate()
      .catch(toastError)
      .finally(() => setPhase('idle'))
  }
  return (
    <Button
      className="button dictate"
      tone="ghost"
      icon={Mic}
      aria-label="Hold to talk"
      title="Hold to talk"
      data-phase={phase}
      onPointerDown={(event) => {
        if (event.button !== 0) return
        event.currentTarget.setPointerCapture(event.pointerId)
        press()
      }}
      onLostPointerCapture={release}
      onKeyDown={(event) => event.key === ' ' && !event.repeat && press()}
      onKeyUp={release}
      onBlur={release}
      onContextMenu={(event) => event.preventDefault()}
    >
      {FACES[phase] && <span role="status">{FACES[phase]}</span>}
    </Button>
  )
}
