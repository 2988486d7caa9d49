//! Numbers every substring of the segments in use. All counts and weights are arrays indexed by these numbers.

/// The number of a substring.
pub(super) type Node = u32;

/// Any string that is not in the trie. Its counts are zero and it leads to itself, so a walk needs no branch.
pub(super) const ABSENT: Node = 0;
/// The token before a melody's first segment and after its last.
pub(super) const EDGE: Node = 1;
/// The empty string.
pub(super) const ROOT: Node = 2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Links {
    /// The string without its last tone.
    pub prefix: Node,
    /// The string without its first tone.
    pub suffix: Node,
    pub last: u8,
    /// Zero for the three fixed nodes, and for free ones.
    pub length: u8,
    /// How many longer strings and holders keep it in the trie.
    users: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Trie {
    pub tones: usize,
    /// A row for each tone, with `room` cells: one for each node, and some for nodes to come.
    next: Vec<Node>,
    room: usize,
    pub links: Vec<Links>,
    free: Vec<Node>,
}

impl Trie {
    pub fn new(tones: usize) -> Self {
        let fixed = ROOT as usize + 1;
        Self {
            tones,
            next: vec![ABSENT; fixed * tones],
            room: fixed,
            links: vec![Links::default(); fixed],
            free: Vec::new(),
        }
    }

    #[inline]
    pub fn next(&self, node: Node, tone: u8) -> Node {
        self.next[self.cell(node, tone)]
    }

    /// [`Trie::next`] of every node.
    #[inline]
    pub fn next_by_node(&self, tone: u8) -> &[Node] {
        &self.next[self.cell(0, tone)..][..self.room]
    }

    #[inline]
    fn cell(&self, node: Node, tone: u8) -> usize {
        usize::from(tone) * self.room + node as usize
    }

    #[cold]
    fn widen(&mut self) {
        // With a power of two, all of a node's cells would compete for one place in the cache.
        let room = 2 * self.room + 13;
        let mut next = vec![ABSENT; room * self.tones];
        for (new, old) in next.chunks_mut(room).zip(self.next.chunks(self.room)) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.next, self.room) = (next, room);
    }

    pub fn find(&self, tones: &[u8]) -> Node {
        tones.iter().fold(ROOT, |node, &tone| self.next(node, tone))
    }

    /// The node of a string and one more tone, which is added with its suffixes if it is new.
    pub fn extend(&mut self, prefix: Node, last: u8) -> Node {
        let known = self.next(prefix, last);
        if known != ABSENT {
            return known;
        }
        let before = self.links[prefix as usize];
        let suffix = if prefix == ROOT { ROOT } else { self.extend(before.suffix, last) };
        let node = self.free.pop().unwrap_or_else(|| {
            if self.links.len() == self.room {
                self.widen();
            }
            self.links.push(Links::default());
            (self.links.len() - 1) as Node
        });
        self.links[node as usize] = Links { prefix, suffix, last, length: before.length + 1, users: 0 };
        let cell = self.cell(prefix, last);
        self.next[cell] = node;
        self.hold(prefix);
        self.hold(suffix);
        node
    }

    pub fn hold(&mut self, node: Node) {
        self.links[node as usize].users += 1;
    }

    /// Undoes [`Trie::hold`], and frees the strings that nothing needs any more.
    pub fn release(&mut self, node: Node) {
        let links = &mut self.links[node as usize];
        links.users -= 1;
        if links.users == 0 && node > ROOT {
            let Links { prefix, suffix, last, .. } = std::mem::take(links);
            let cell = self.cell(prefix, last);
            self.next[cell] = ABSENT;
            self.free.push(node);
            self.release(prefix);
            self.release(suffix);
        }
    }

    /// The tones of a node.
    pub fn spell(&self, mut node: Node) -> Vec<u8> {
        let mut tones = vec![0; self.links[node as usize].length.into()];
        for tone in tones.iter_mut().rev() {
            Links { last: *tone, prefix: node, .. } = self.links[node as usize];
        }
        tones
    }

    /// The root and every string, shortest first.
    pub fn nodes(&self) -> Vec<Node> {
        let mut by_length = [const { Vec::new() }; super::Options::LONGEST + 1];
        by_length[0].push(ROOT);
        for (node, links) in (0..).zip(&self.links).filter(|(_, links)| links.length > 0) {
            by_length[usize::from(links.length)].push(node);
        }
        by_length.concat()
    }
}
