#include "hierarchy.hpp"

#include <utility>

namespace weft {

NodeId Hierarchy::add(Node node) {
  if (free_.empty()) {
    nodes_.emplace_back();
    worlds_.emplace_back(1);
    links_.emplace_back();
    free_.push_back(size() - 1);
  }
  const std::uint32_t index = free_.back();
  free_.pop_back();
  links_[index].alive = true;
  replace(index, std::move(node));
  markStale(index);
  return idAt(index);
}

void Hierarchy::replace(std::uint32_t index, Node node) {
  if (node.id == 0) node.id = index + 1;
  if (node.parent != nodes_[index].parent || node.transform != nodes_[index].transform) {
    if (node.parent != nodes_[index].parent) markJump(index);
    setParent(index, node.parent.index);
    markStale(index);
  }
  store(index, std::move(node));
}

void Hierarchy::setTransform(std::uint32_t index, const dmat4& transform) {
  if (storeTransform(index, transform)) markStale(index);
  markChanged(index);
}

void Hierarchy::setInstances(std::uint32_t index, std::vector<mat4> instances) {
  nodes_[index].instances = std::move(instances);
  markEdited(index);
}

void Hierarchy::setMorphWeights(std::uint32_t index, std::vector<float> weights) {
  nodes_[index].morphWeights = std::move(weights);
  markEdited(index);
}

void Hierarchy::markJump(std::uint32_t index) {
  for (std::uint32_t at = index; at != none; at = after(at, index)) {
    ++links_[at].jumps;
    markChanged(at);
  }
}

void Hierarchy::remove(std::uint32_t index) {
  setParent(index, none);
  const std::size_t first = free_.size();
  for (std::uint32_t at = index; at != none; at = after(at, index)) free_.push_back(at);
  for (const std::uint32_t freed : std::span(free_).subspan(first)) {
    store(freed, {});
    links_[freed] = {
        .generation = links_[freed].generation + 1, .edits = links_[freed].edits, .changed = true};
  }
}

bool Hierarchy::isWithin(std::uint32_t index, std::uint32_t root) const {
  // No path within a subtree is longer than its node count, so walking the subtree in step keeps
  // the cost to the smaller of the two: hanging a leaf on a deep chain takes one step.
  for (std::uint32_t pace = root; pace != none && index != none; pace = after(pace, root)) {
    if (index == root) return true;
    index = links_[index].parent;
  }
  return false;
}

void Hierarchy::refresh(std::uint32_t index) {
  for (std::uint32_t at = index; links_[at].stale; at = links_[at].parent) {
    links_[at].stale = false;
    if (links_[at].parent == none) break;
    staleAncestors_.push_back(at);
  }
  for (; !staleAncestors_.empty(); staleAncestors_.pop_back()) {
    const std::uint32_t at = staleAncestors_.back();
    worlds_[at] = storedWorld(links_[at].parent) * nodes_[at].transform;
  }
}

const ChangeLog& Hierarchy::flush() {
  for (const std::uint32_t index : changed_) {
    refresh(index);
    links_[index].changed = false;
    log_.record(index, size());
  }
  changed_.clear();
  return log_;
}

void Hierarchy::store(std::uint32_t index, Node node) {
  if (nodes_[index].light) --lightCount_;
  if (node.light) ++lightCount_;
  nodes_[index] = std::move(node);
  markEdited(index);
}

void Hierarchy::setParent(std::uint32_t index, std::uint32_t parent) {
  Links& self = links_[index];
  if (self.next != none) links_[self.next].previous = self.previous;
  if (self.previous != none) {
    links_[self.previous].next = self.next;
  } else if (self.parent != none) {
    links_[self.parent].firstChild = self.next;
  }
  self.parent = parent;
  self.previous = none;
  self.next = parent == none ? none : std::exchange(links_[parent].firstChild, index);
  if (self.next != none) links_[self.next].previous = index;
}

void Hierarchy::markChanged(std::uint32_t index) {
  if (!std::exchange(links_[index].changed, true)) changed_.push_back(index);
}

void Hierarchy::markEdited(std::uint32_t index) {
  ++links_[index].edits;
  markChanged(index);
}

void Hierarchy::markStale(std::uint32_t root) {
  for (std::uint32_t at = root; at != none;) {
    const bool wasFresh = !std::exchange(links_[at].stale, true);
    markChanged(at);
    at = after(at, root, wasFresh);
  }
}

std::uint32_t Hierarchy::after(std::uint32_t index, std::uint32_t root, bool descend) const {
  if (descend && links_[index].firstChild != none) return links_[index].firstChild;
  while (index != root && links_[index].next == none) index = links_[index].parent;
  return index == root ? none : links_[index].next;
}

}  // namespace weft
