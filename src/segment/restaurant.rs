//! The Chinese restaurant form of a Pitman-Yor process (Teh 2006), which every level of the model uses.
//!
//! A restaurant is a context, a dish is what follows it, and a customer is one occurrence. Each table sends one
//! customer to the restaurant of the next shorter context.

use rand::RngExt;
use rand_distr::{Beta, Gamma};

use crate::learn::cache::prefetch;

pub(super) type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// The customers and tables of a dish, or of a whole restaurant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Count {
    pub customers: u32,
    pub tables: u32,
}

impl std::ops::AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.customers += other.customers;
        self.tables += other.tables;
    }
}

/// How a restaurant mixes its own dishes with the shorter context's prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mix {
    pub share: f64,
    pub backoff: f64,
}

impl Default for Mix {
    fn default() -> Self {
        Self { share: 0.0, backoff: 1.0 }
    }
}

impl Mix {
    /// The probability of a dish with this [`Smoothing::weight`].
    #[inline]
    pub fn predict(self, weight: f64, shorter: f64) -> f64 {
        self.share * weight + self.backoff * shorter
    }
}

/// The hyperparameters that the restaurants of one depth share: d and θ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Smoothing {
    pub discount: f64,
    pub strength: f64,
}

impl Default for Smoothing {
    fn default() -> Self {
        Self { discount: 0.5, strength: 2.0 }
    }
}

impl Smoothing {
    /// So strong that a restaurant predicts as its shorter context does.
    pub const BACKING_OFF: Self = Self { discount: 0.5, strength: 1e7 };

    /// The nearest values that keep every probability well away from zero.
    pub fn bounded(self) -> Self {
        Self {
            discount: self.discount.clamp(1e-4, 1.0 - 1e-4),
            strength: self.strength.clamp(1e-4, Self::BACKING_OFF.strength),
        }
    }

    #[inline]
    pub fn weight(self, dish: Count) -> f64 {
        f64::from(dish.customers) - self.discount * f64::from(dish.tables)
    }

    #[inline]
    pub fn mix(self, restaurant: Count) -> Mix {
        if restaurant.customers == 0 {
            return Mix::default();
        }
        let share = 1.0 / (self.strength + f64::from(restaurant.customers));
        Mix { share, backoff: self.opening(restaurant) * share }
    }

    fn opening(self, restaurant: Count) -> f64 {
        self.strength + self.discount * f64::from(restaurant.tables)
    }
}

/// The tables that serve one dish in one restaurant.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Dish {
    pub count: Count,
    /// The sizes of all tables but the last, which has the remaining customers. So most dishes allocate nothing.
    sizes: Vec<u32>,
}

impl From<Count> for Dish {
    /// A dish that can predict, and can't be trained further.
    fn from(count: Count) -> Self {
        Self { count, sizes: Vec::new() }
    }
}

impl Dish {
    /// Starts to bring its tables into the cache.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(self.sizes.as_ptr());
    }

    /// Seats a customer, and says whether that opened a table. `shorter` is the dish's probability one level up.
    #[inline(always)]
    pub fn seat(&mut self, restaurant: &mut Count, smoothing: Smoothing, shorter: f64, rng: &mut Rng) -> bool {
        let joining = smoothing.weight(self.count);
        let mut draw = rng.random::<f64>() * (joining + smoothing.opening(*restaurant) * shorter);
        let opens = draw >= joining;
        if !opens {
            for size in &mut self.sizes {
                draw -= f64::from(*size) - smoothing.discount;
                if draw < 0.0 {
                    *size += 1;
                    break;
                }
            }
        } else if self.count.tables > 0 {
            self.sizes.push(1);
        }
        let added = Count { customers: 1, tables: opens.into() };
        self.count += added;
        *restaurant += added;
        opens
    }

    /// Removes a random customer, and says whether that closed a table.
    #[inline(always)]
    pub fn unseat(&mut self, restaurant: &mut Count, rng: &mut Rng) -> bool {
        let closes = self.leave(rng.random_range(0..self.count.customers));
        for count in [&mut self.count, restaurant] {
            count.customers -= 1;
            count.tables -= u32::from(closes);
        }
        closes
    }

    #[inline]
    fn leave(&mut self, customer: u32) -> bool {
        let mut passed = 0;
        for (table, size) in self.sizes.iter_mut().enumerate() {
            passed += *size;
            if customer < passed {
                *size -= 1;
                let closes = *size == 0;
                if closes {
                    self.sizes.swap_remove(table);
                }
                return closes;
            }
        }
        let closes = self.count.customers - passed == 1;
        if closes {
            self.sizes.pop();
        }
        closes
    }
}

/// The seating of one depth, as histograms, so that the order of visiting it can't matter.
#[derive(Clone, Default)]
pub(super) struct Census {
    tables_by_size: Vec<u32>,
    restaurants_by_tables: Vec<u32>,
    restaurants_by_customers: Vec<u32>,
}

impl Census {
    #[inline]
    pub fn dish(&mut self, dish: &Dish) {
        if dish.count.customers > dish.count.tables {
            let mut last = dish.count.customers;
            for &size in &dish.sizes {
                tally(&mut self.tables_by_size, size);
                last -= size;
            }
            tally(&mut self.tables_by_size, last);
        }
    }

    #[inline]
    pub fn restaurant(&mut self, restaurant: Count) {
        if restaurant.customers > 1 {
            tally(&mut self.restaurants_by_tables, restaurant.tables);
            tally(&mut self.restaurants_by_customers, restaurant.customers);
        }
    }

    /// One Gibbs step with Teh's auxiliary variables x, y and z, under Beta(1, 1) and Gamma(1, 1) priors.
    pub fn resample(&self, Smoothing { discount, strength }: Smoothing, rng: &mut Rng) -> Smoothing {
        const POSITIVE: &str = "the parameters are positive";
        let mut rate = 1.0;
        for (customers, &restaurants) in self.restaurants_by_customers.iter().enumerate().filter(|(_, n)| **n > 0) {
            let x = Beta::new(strength + 1.0, customers as f64 - 1.0).expect(POSITIVE);
            rate -= (0..restaurants).map(|_| libm::log(rng.sample(x))).sum::<f64>();
        }
        let [y, not_y] = trials(&self.restaurants_by_tables, |i| strength / (strength + discount * i), rng);
        let [_, not_z] = trials(&self.tables_by_size, |j| (j - 1.0) / (j - discount), rng);
        Smoothing {
            discount: rng.sample(Beta::new(1.0 + not_y, 1.0 + not_z).expect(POSITIVE)),
            strength: rng.sample(Gamma::new(1.0 + y, 1.0).expect(POSITIVE)) / rate,
        }
        .bounded()
    }
}

#[inline]
fn tally(histogram: &mut Vec<u32>, value: u32) {
    let value = value as usize;
    if histogram.len() <= value {
        histogram.resize(value + 1, 0);
    }
    histogram[value] += 1;
}

/// The successes and failures when each value n of a histogram has a trial for every i in 1..n.
fn trials(histogram: &[u32], chance: impl Fn(f64) -> f64, rng: &mut Rng) -> [f64; 2] {
    let (mut larger, mut successes, mut all) = (0, 0, 0);
    for i in (2..histogram.len()).rev() {
        larger += histogram[i] as usize;
        let chance = chance((i - 1) as f64);
        successes += (0..larger).filter(|_| rng.random::<f64>() < chance).count();
        all += larger;
    }
    [successes as f64, (all - successes) as f64]
}

/// An index drawn in proportion to its weight.
#[inline]
pub(super) fn pick(weights: &[f64], rng: &mut Rng) -> usize {
    let draw = rng.random::<f64>() * weights.iter().sum::<f64>();
    let mut sum = 0.0;
    // Counting has no branch to mispredict. The draw is below the total, so a weight of zero is never picked.
    let passed = weights[..weights.len() - 1].iter().filter(|&weight| {
        sum += weight;
        sum <= draw
    });
    passed.count()
}
