//! The tags, relations and features that words can have: Universal Dependencies' (v2), and the pack's.

use std::collections::{BTreeMap, BTreeSet};

use smol_str::SmolStr;

use super::Inventory;
use crate::automaton::Text;

const UPOS: &str = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X";

const DEPS: &str = "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse \
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct \
    reparandum root vocative xcomp";

/// The subtypes that the guidelines recommend for every language that needs them.
const SUBTYPES: &str = "acl:relcl advcl:relcl aux:pass compound:prt csubj:outer csubj:pass expl:impers expl:pass \
    expl:pv nmod:poss nmod:tmod nsubj:outer nsubj:pass obl:agent obl:tmod";

const FEATS: [(&str, &str); 26] = [
    ("Abbr", "Yes"),
    ("Animacy", "Anim Hum Inan Nhum"),
    ("Aspect", "Hab Imp Iter Perf Prog Prosp"),
    (
        "Case",
        "Abe Abl Abs Acc Add Ade All Ben Cau Cmp Cns Com Dat Del Dis Ela Equ Erg Ess Gen Ill Ine Ins Lat Loc \
         Nom Par Per Sbe Sbl Spl Sub Sup Tem Ter Tra Voc",
    ),
    ("Clusivity", "Ex In"),
    ("Definite", "Com Cons Def Ind Spec"),
    ("Degree", "Abs Aug Cmp Dim Equ Pos Sup"),
    ("Deixis", "Abv Bel Even Med Nvis Prox Remt"),
    ("Evident", "Fh Nfh"),
    ("ExtPos", "ADJ ADP ADV AUX CCONJ DET INTJ PRON PROPN SCONJ"),
    ("Foreign", "Yes"),
    ("Gender", "Com Fem Masc Neut"),
    ("Mood", "Adm Cnd Des Imp Ind Int Irr Jus Nec Opt Pot Prp Qot Sub"),
    ("NumForm", "Combi Digit Roman Word"),
    ("NumType", "Card Dist Frac Mult Ord Range Sets"),
    ("Number", "Coll Count Dual Grpa Grpl Inv Pauc Plur Ptan Sing Tri"),
    ("Person", "0 1 2 3 4"),
    ("Polarity", "Neg Pos"),
    ("Polite", "Elev Form Humb Infm"),
    ("Poss", "Yes"),
    ("PronType", "Art Dem Emp Exc Ind Int Neg Prs Rcp Rel Tot"),
    ("Reflex", "Yes"),
    ("Tense", "Fut Imp Past Pqp Pres"),
    ("Typo", "Yes"),
    ("VerbForm", "Conv Fin Gdv Ger Inf Part Sup Vnoun"),
    ("Voice", "Act Antip Bfoc Cau Dir Inv Lfoc Mid Pass Rcp"),
];

type Values = BTreeSet<SmolStr>;

fn values(words: &'static str) -> Values {
    words.split(' ').map(SmolStr::new_static).collect()
}

/// The values that each closed attribute can take.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub upos: Values,
    /// Empty where nothing says what the tags are.
    pub tags: Values,
    pub deps: Values,
    pub feats: BTreeMap<SmolStr, Values>,
    pub chunks: Values,
    pub kinds: Values,
    /// From `tags {}`.
    pub tag_children: BTreeMap<SmolStr, Vec<SmolStr>>,
    /// Whether an analyser has said which subtypes of tags, and of relations, there are.
    closed: [bool; 2],
}

impl Vocabulary {
    pub(super) fn new(inventory: &Inventory) -> Vocabulary {
        let mut vocabulary = Vocabulary {
            upos: values(UPOS),
            deps: &values(DEPS) | &values(SUBTYPES),
            feats: FEATS.iter().map(|&(name, list)| (SmolStr::new_static(name), values(list))).collect(),
            kinds: Text::KINDS.iter().map(|(name, _)| SmolStr::new_static(name)).collect(),
            closed: [!inventory.tags.is_empty(), !inventory.deps.is_empty()],
            ..Vocabulary::default()
        };
        vocabulary.tags.extend(inventory.tags.iter().flat_map(with_supertypes));
        vocabulary.deps.extend(inventory.deps.iter().flat_map(with_supertypes));
        for (name, list) in
            inventory.feats.iter().flat_map(|feats| feats.split('|')).filter_map(|f| f.split_once('='))
        {
            vocabulary.feats.entry(name.into()).or_default().extend(list.split(',').map(SmolStr::new));
        }
        vocabulary
    }

    /// The values of an attribute; `None` where it can have any.
    pub fn values(&self, text: &Text) -> Option<&Values> {
        match text {
            Text::Upos => Some(&self.upos),
            Text::Dep => Some(&self.deps),
            Text::Chunk => Some(&self.chunks),
            Text::Kind => Some(&self.kinds),
            Text::Feat(name) => self.feats.get(name),
            _ => Some(&self.tags).filter(|tags| text.is_tag() && !tags.is_empty()),
        }
    }

    pub(super) fn knows(&self, text: &Text, value: &str) -> bool {
        let open = text.has_subtypes() && !self.closed[usize::from(*text == Text::Dep)];
        let base = value.split_once(':').filter(|_| open).map_or(value, |(base, _)| base);
        self.values(text).is_none_or(|values| values.contains(value) || values.contains(base))
    }

    /// Adds to some tags all those below them in `tags {}`.
    pub(super) fn add_descendants(&self, tags: &mut Vec<SmolStr>) {
        let mut done = 0;
        while let Some(tag) = tags.get(done) {
            for child in self.tag_children.get(tag).into_iter().flatten() {
                if !tags.contains(child) {
                    tags.push(child.clone());
                }
            }
            done += 1;
        }
    }
}

/// `a:b:c`, `a:b` and `a`.
pub(super) fn with_supertypes(value: &SmolStr) -> impl Iterator<Item = SmolStr> {
    let supertypes =
        value.match_indices(':').filter(|(colon, _)| *colon > 0).map(|(colon, _)| value[..colon].into());
    supertypes.chain([value.clone()])
}
