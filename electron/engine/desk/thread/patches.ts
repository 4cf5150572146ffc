import { type Document, isAlias, isMap, isNode, isScalar, isSeq, Scalar, type YAMLSeq } from 'yaml'
import { messageOf } from '#shared/refusal'
import type { Patch } from '../entries'

type Path = Patch[0]

export function patched(file: string, document: Document, patches: Patch[]): string {
  try {
    for (const patch of patches) apply(document, patch)
    return document.toString({ lineWidth: 0, flowCollectionPadding: false })
  } catch (error) {
    throw new Error(
      `${file} must be changed by hand, or lose its anchors first: ${messageOf(error)}`,
    )
  }
}

function apply(document: Document, [path, value]: Patch): void {
  if (value === undefined) {
    remove(document, path)
    return
  }
  if (path[0] === 'done_when') listCriteria(document)
  if (path[0] === 'done_when' && path.length === 3) expandCriterion(document, path.slice(0, 2))
  const before = document.getIn(path, true)
  const node = document.createNode(value, { aliasDuplicateObjects: false })
  if (isSeq(node) && isSeq(before)) keepMembers(document, path, before, node)
  if (isNode(before))
    Object.assign(node, { comment: before.comment, commentBefore: before.commentBefore })
  document.setIn(path, node)
}

/** A key that has a comment stays, with no value. */
function remove(document: Document, path: Path): void {
  const map = document.getIn(path.slice(0, -1), true)
  const pair = isMap(map) && map.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))
  if (!pair) return
  const { key, value } = pair
  if (![key, value].some((node) => isNode(node) && (node.comment || node.commentBefore))) {
    document.deleteIn(path)
    return
  }
  const { comment, commentBefore } = isNode(value) ? value : new Scalar(null)
  pair.value = Object.assign(new Scalar(null), { comment, commentBefore })
}

const identity = (item: unknown): unknown =>
  isMap(item) ? item.get('criterion') : isScalar(item) && item.value

/** A member that stays keeps all that it has. A criterion that is reworded loses only its proof. */
function keepMembers(document: Document, path: Path, before: YAMLSeq, after: YAMLSeq): void {
  const wanted = after.items.map(identity)
  after.flow = before.flow
  after.items = after.items.map((item, index) => {
    const same = before.items.find((old) => identity(old) === wanted[index])
    if (same) return same
    const old = before.items[index]
    if (path[0] !== 'done_when' || !isNode(old) || wanted.includes(identity(old))) return item
    const words = isMap(old) ? old.get('criterion', true) : old
    if (!isScalar(words)) return item
    words.value = wanted[index]
    remove(document, [...path, index, 'proof'])
    return old
  })
}

/** The criteria may be another key's, through an alias, or be only one and in no list. */
function listCriteria(document: Document): void {
  const written = document.get('done_when', true)
  if (!isNode(written) || isSeq(written) || (isScalar(written) && written.value === null)) return
  const all: unknown = isAlias(written) ? [written.toJS(document)].flat() : [written]
  document.set('done_when', document.createNode(all))
}

/** A criterion may be written as its bare text. */
function expandCriterion(document: Document, path: Path): void {
  const criterion = document.getIn(path, true)
  if (isScalar(criterion)) document.setIn(path, document.createNode({ criterion }))
}
