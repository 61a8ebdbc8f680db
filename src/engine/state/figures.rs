//! Everyone at the table. Finding one, or changing one in a copy, costs little more in a crowd.

use super::Figure;
use crate::engine::event::FigureId;
use crate::text::names;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

/// Ids to a page. A change copies one page and the list of pages.
const PAGE: u32 = 32;

type Page = Arc<Vec<Arc<Figure>>>;

#[derive(Debug, Clone, Default)]
pub struct Figures {
    /// By page number, and within a page by id.
    pages: Arc<Vec<(u32, Page)>>,
    /// As they came to the table, which after an amend need not be by id.
    order: Arc<Vec<FigureId>>,
    /// By the hash of the folded name.
    names: Arc<Vec<(u32, FigureId)>>,
}

fn hash(name: &str) -> u32 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(names::fold(name)) as u32
}

impl Figures {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Figure>> + Clone {
        // They nearly always came in the order of their ids, which spares looking for each.
        let by_id = self.pages.iter().flat_map(|page| page.1.iter());
        let pairs = self.order.iter().zip(by_id);
        pairs.filter_map(|(&id, next)| if next.id == id { Some(next) } else { self.get(id) })
    }

    fn page(&self, id: FigureId) -> Result<usize, usize> {
        self.pages.binary_search_by_key(&(id.0 / PAGE), |page| page.0)
    }

    fn place(&self, id: FigureId) -> Option<(usize, usize)> {
        let page = self.page(id).ok()?;
        Some((page, self.pages[page].1.binary_search_by_key(&id, |figure| figure.id).ok()?))
    }

    pub fn get(&self, id: FigureId) -> Option<&Arc<Figure>> {
        self.place(id).map(|(page, at)| &self.pages[page].1[at])
    }

    /// The one who has this name now, however it is spelt. No two share one.
    pub fn called(&self, name: &str) -> Option<&Arc<Figure>> {
        let hash = hash(name);
        let from = &self.names[self.names.partition_point(|entry| entry.0 < hash)..];
        let alike = from.iter().take_while(|entry| entry.0 == hash);
        alike.filter_map(|entry| self.get(entry.1)).find(|figure| names::same(&figure.name, name))
    }

    /// Adds a figure, or replaces the one with its id.
    pub fn put(&mut self, figure: impl Into<Arc<Figure>>) {
        let figure = figure.into();
        let id = figure.id;
        match self.get(id) {
            Some(_) => Arc::make_mut(&mut self.names).retain(|entry| entry.1 != id),
            None => Arc::make_mut(&mut self.order).push(id),
        }
        let (entry, names) = ((hash(&figure.name), id), Arc::make_mut(&mut self.names));
        names.insert(names.partition_point(|other| *other < entry), entry);
        let page = self.page(id).unwrap_or_else(|at| {
            Arc::make_mut(&mut self.pages).insert(at, (id.0 / PAGE, Page::default()));
            at
        });
        let page = self.page_mut(page);
        match page.binary_search_by_key(&id, |figure| figure.id) {
            Ok(at) => page[at] = figure,
            Err(at) => page.insert(at, figure),
        }
    }

    pub fn remove(&mut self, id: FigureId) {
        let Some((page, at)) = self.place(id) else { return };
        let hash = hash(&self.page_mut(page).remove(at).name);
        if self.pages[page].1.is_empty() {
            Arc::make_mut(&mut self.pages).remove(page);
        }
        if let Ok(at) = self.names.binary_search(&(hash, id)) {
            Arc::make_mut(&mut self.names).remove(at);
        }
        if let Some(at) = self.order.iter().position(|&other| other == id) {
            Arc::make_mut(&mut self.order).remove(at);
        }
    }

    /// For anything but the id and the name. A new name takes `put`.
    pub fn change(&mut self, id: FigureId, change: impl FnOnce(&mut Figure)) {
        if let Some((page, at)) = self.place(id) {
            change(Arc::make_mut(&mut self.page_mut(page)[at]));
        }
    }

    /// Puts those who are in both in the other's order, and the rest after them.
    pub fn order_as(&mut self, other: &Self) {
        let both = other.order.iter().filter(|&&id| self.get(id).is_some());
        let rest = self.order.iter().filter(|&&id| other.get(id).is_none());
        self.order = Arc::new(both.chain(rest).copied().collect());
    }

    fn page_mut(&mut self, page: usize) -> &mut Vec<Arc<Figure>> {
        Arc::make_mut(&mut Arc::make_mut(&mut self.pages)[page].1)
    }
}

impl PartialEq for Figures {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
            && self
                .pages
                .iter()
                .zip(other.pages.iter())
                .all(|(a, b)| Arc::ptr_eq(&a.1, &b.1) || a == b)
    }
}

impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Figures {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut figures = Self::default();
        Vec::<Figure>::deserialize(deserializer)?.into_iter().for_each(|one| figures.put(one));
        Ok(figures)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn it_agrees_with_a_plain_list(steps in prop::collection::vec((0..3, 0..12_u32), 0..40)) {
            let (mut figures, mut list) = (Figures::default(), Vec::<Figure>::new());
            for (step, (kind, id)) in steps.into_iter().enumerate() {
                let (id, kept) = (FigureId(id * 9), (figures.clone(), list.clone()));
                let at = list.iter().position(|figure| figure.id == id);
                let figure = Figure::new(id, &format!("Imp {step}").into(), true, None);
                match (kind, at) {
                    (0, _) => (figures.remove(id), list.retain(|figure| figure.id != id)),
                    (1, Some(at)) => (figures.change(id, |f| f.retired = true), list[at].retired = true),
                    (_, Some(at)) => (figures.put(figure.clone()), list[at] = figure),
                    (_, None) => (figures.put(figure.clone()), list.push(figure)),
                };
                prop_assert!(figures.iter().map(|figure| &**figure).eq(&list));
                prop_assert!(kept.0.iter().map(|figure| &**figure).eq(&kept.1));
                prop_assert_eq!(figures == kept.0, list == kept.1);
                for name in (0..=step).map(|step| format!("imp{step}")) {
                    let listed = list.iter().find(|figure| names::same(&figure.name, &name));
                    prop_assert_eq!(figures.called(&name).map(|figure| &**figure), listed);
                }
            }
        }
    }
}
