import type { LucideIcon } from 'lucide-react'
import { ToggleGroup } from 'radix-ui'
import type { ReactNode } from 'react'
import './segmented.css'

interface Segment<T> {
  value: T
  label: string
  icon?: LucideIcon
}

interface SegmentedProps<T> {
  label: string
  value: T
  segments: readonly Segment<T>[]
  onChange(value: T): void
}

export function Segmented<T extends string>(props: SegmentedProps<T>): ReactNode {
  const { label, value, segments, onChange } = props
  return (
    <ToggleGroup.Root type="single" className="segmented" aria-label={label} value={value}>
      {segments.map(({ icon: Icon, ...segment }) => (
        <ToggleGroup.Item
          key={segment.value}
          value={segment.value}
          className="segment"
          onClick={() => onChange(segment.value)}
        >
          {Icon && <Icon />}
          {segment.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  )
}
