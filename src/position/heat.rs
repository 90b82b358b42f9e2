//! Scores all the ground of a query, for a designer to look at.

use super::judge::Judge;
use super::lattice::Lattice;
use super::term::Term;
use crate::debug::Shape;

impl Judge<'_> {
    /// Passes on a [`Shape::Score`] for each place that will do, as if a straight run led there.
    pub fn draw(&self, draw: &mut dyn FnMut(Shape)) {
        let Some(lattice) = Lattice::new(self) else { return };
        let mut scores = Vec::new();
        let mut size = self.evaluator.grid().cell_size();
        for block in lattice.blocks() {
            let both = [Some(block), lattice.finer(block)].into_iter().flatten();
            for block in both {
                size = lattice.spacing(block);
                lattice.visit(block, |feet| {
                    let Some(mut place) = self.look_at(feet).and_then(|it| self.look_closely(&it))
                    else {
                        return;
                    };
                    for term in [Term::Distance, Term::TravelTime, Term::DamageOnWay] {
                        place.known.set(term, place.known[term].0);
                    }
                    scores.push((place.feet, self.rules.highest(&place.known)));
                });
            }
        }
        let best = scores.iter().map(|it| it.1).fold(0.0, f32::max);
        for (center, score) in scores.into_iter().filter(|it| it.1 > 0.0) {
            draw(Shape::Score { center, size, score: score / best });
        }
    }
}
