//! What holds for every operation, so that a new one is covered without a test of its own.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use serde_json::{Map, Value, json};
use terrasketch::Result;
use terrasketch::field::{Grid, Rectangle, Region, Terrain};
use terrasketch::operations::parameter::{AssetId, Kind, Number, Parameter};
use terrasketch::operations::{Assets, Call, Category, Context, Entry, Reach, Transform, mask_rules, registry};
use terrasketch::steps::finish;

use crate::common::*;

const SIZES: [(usize, usize); 8] = [(2, 2), (3, 2), (2, 9), (5, 5), (131, 2), (3, 70), (17, 17), (38, 23)];
/// Counts at the top of their range are slow by design, so random cases stop here.
const QUICK_COUNT: f64 = 3000.0;

fn number(number: &Number, name: &str) -> BoxedStrategy<Value> {
    let Number { min, integer, .. } = *number;
    let max = if integer && name != "seed" { number.max.min(QUICK_COUNT) } else { number.max };
    let ordinary = min.max(-20.0)..=max.min(40.0).max(min);
    prop_oneof![Just(min), Just(max), ordinary]
        .prop_map(move |value| json!(if integer { value.round() } else { value }))
        .boxed()
}

fn object(parameters: &[Parameter], may_be_absent: bool) -> BoxedStrategy<Value> {
    let field = |parameter: &Parameter| {
        let name = parameter.name.clone();
        let absent = if may_be_absent && parameter.fallback.is_some() { 0.4 } else { 0.0 };
        (proptest::bool::weighted(absent), value(parameter))
            .prop_map(move |(absent, value)| (!absent).then(|| (name.clone(), value)))
    };
    let fields: Vec<_> = parameters.iter().map(field).collect();
    fields.prop_map(|fields| fields.into_iter().flatten().collect::<Map<_, _>>().into()).boxed()
}

fn value(parameter: &Parameter) -> BoxedStrategy<Value> {
    let list = |item, [fewest, most]: [usize; 2]| {
        proptest::collection::vec(item, fewest..=most.min(5)).prop_map(Value::from).boxed()
    };
    match &parameter.kind {
        Kind::Number(each) => number(each, &parameter.name),
        Kind::Numbers { each, count } => list(number(each, ""), *count),
        Kind::Flag => any::<bool>().prop_map(Value::from).boxed(),
        Kind::Choice { options } => select(options.clone()).boxed(),
        Kind::Point { fields } => object(fields, false),
        Kind::Points { fields, count } | Kind::Curve { fields, count } => list(object(fields, false), *count),
        Kind::Asset => Just(json!({ "asset": "weights" })).boxed(),
        Kind::Text | Kind::Color | Kind::Colors { .. } | Kind::Texture => Just(json!("text")).boxed(),
        Kind::Mask => {
            let rule = |index: usize| {
                let rule = &mask_rules()[index];
                object(&rule.parameters, true).prop_map(|values| with(&values, "by", json!(rule.name)))
            };
            prop_oneof![Just(Value::Null), (0..mask_rules().len()).prop_flat_map(rule)].boxed()
        }
    }
}

fn with(parameters: &Value, name: &str, value: Value) -> Value {
    let mut parameters = parameters.clone();
    parameters[name] = value;
    parameters
}

fn run(start: &Terrain, entry: &Entry, parameters: &Value) -> (Terrain, Result<Rectangle>) {
    run_in(None, start, entry, parameters)
}

fn run_in(home: Option<Region>, start: &Terrain, entry: &Entry, parameters: &Value) -> (Terrain, Result<Rectangle>) {
    let weights = drawn(7, 6, |column, row| ((column * 3 + row) % 5) as f32 / 4.0);
    let mut assets: Assets = [("weights", weights), ("zeros", blank(2, 2, 1.0))]
        .map(|(id, grid)| (AssetId { asset: id.into() }, grid.into()))
        .into();
    let mut parameters = parameters.clone();
    for required in entry.parameters.iter().filter(|own| own.kind == Kind::Asset && own.fallback.is_none()) {
        assets.insert(AssetId { asset: "example".into() }, example().into());
        parameters[&required.name] = json!({ "asset": "example" });
    }
    let mut terrain = start.try_clone().unwrap();
    let context = Context { assets: Some(&assets), home, ..Context::default() };
    let result =
        Call::new(&entry.name, &parameters, start.frame()).and_then(|call| finish(call.run(&mut terrain, &context)));
    (terrain, result)
}

fn outside(heights: &Grid, area: Rectangle) -> Vec<u32> {
    let is_outside = |cell: &usize| {
        !(area.columns().contains(&(cell % heights.width)) && area.rows().contains(&(cell / heights.width)))
    };
    (0..heights.values.len()).filter(is_outside).map(|cell| heights.values[cell].to_bits()).collect()
}

#[test]
fn every_operation_keeps_its_promises() {
    for entry in registry() {
        let maps = (select(&SIZES[..]), select(&[1e-4, 1.0, 30.0, 1e6][..]), 0..4_u8);
        let accepted = std::cell::Cell::new(0);
        let outcome = TestRunner::new(crate::seeded(100)).run(
            &(maps, object(&entry.parameters, true)),
            |(((width, height), cell_size, kind), parameters)| {
                let mut start = rough(width, height, cell_size);
                start.heights.map(|height| [height, height, height * 0.0 - 3.0, height - 1e4][usize::from(kind)]);
                let (terrain, result) = run(&start, entry, &parameters);
                let Ok(area) = result else {
                    prop_assert_eq!(bits(&terrain), bits(&start), "a refused call changed the map");
                    return Ok(());
                };
                accepted.set(accepted.get() + 1);
                prop_assert_eq!(terrain.check(), Ok(()));
                prop_assert_eq!(bits(&terrain), bits(&run(&start, entry, &parameters).0), "a second run differs");
                prop_assert_eq!(
                    outside(&terrain.heights, area),
                    outside(&start.heights, area),
                    "it changed more than it said"
                );
                for (name, nothing) in
                    [("strength", json!(0)), ("mask", json!({ "by": "image", "image": { "asset": "zeros" } }))]
                {
                    let (untouched, result) = run(&start, entry, &with(&parameters, name, nothing));
                    prop_assert!(result.is_ok());
                    prop_assert_eq!(bits(&untouched), bits(&start), "zero {} changed the map", name);
                }
                Ok(())
            },
        );
        outcome.unwrap_or_else(|failure| panic!("{}: {failure}", entry.name));
        assert!(accepted.get() >= crate::rounds(12), "{} accepted only {} cases", entry.name, accepted.get());
    }
}

#[test]
fn numbers_are_taken_up_to_their_limits_and_refused_past_them() {
    let start = rough(9, 9, 1.0);
    for entry in registry() {
        for parameter in &entry.parameters {
            let Kind::Number(Number { min, max, integer, .. }) = parameter.kind else { continue };
            let call = |value: f64| run(&start, entry, &json!({ &parameter.name: value }));
            for past in [min - 1.0, max + 1.0] {
                let (terrain, result) = call(past);
                assert!(
                    result.unwrap_err().to_string().starts_with(&format!("{}: {} must be", entry.name, parameter.name))
                );
                assert_eq!(terrain, start);
            }
            if integer && (max <= 2e6 || parameter.name == "seed") {
                let (terrain, result) = call(max);
                assert!(result.is_ok() && terrain.check().is_ok(), "{} at the top of {}", entry.name, parameter.name);
            }
        }
    }
}

#[test]
fn a_nan_that_would_be_read_is_refused_by_place() {
    let mut start = rough(41, 41, 1.0);
    start.heights.row_mut(20)[19] = f32::NAN;
    for entry in registry() {
        let parameters = if entry.category == Category::Generate { json!({ "blend": "add" }) } else { json!({}) };
        let (terrain, result) = run(&start, entry, &parameters);
        let message = result.unwrap_err().to_string();
        assert!(message.contains("column 19, row 20") && message.contains("NaN"), "{message}");
        assert_eq!(bits(&terrain), bits(&start));
    }
}

#[test]
fn defaults_do_something_on_any_map() {
    for (width, height, cell_size) in [(65, 65, 1.0), (90, 33, 100.0)] {
        let start = rough(width, height, cell_size);
        for entry in registry() {
            let (terrain, result) = run(&start, entry, &Value::Null);
            assert!(result.is_ok() && terrain.heights != start.heights, "{}", entry.name);
        }
    }
}

/// Brings the ends of wide ranges in, as a shape at the farthest place cannot be counted from another corner.
fn on_the_map(value: &Value) -> Value {
    match value {
        Value::Number(number) => {
            number.as_f64().filter(|number| number.abs() >= 1e6).map_or(value.clone(), |far| json!(45.0 * far.signum()))
        }
        Value::Array(items) => items.iter().map(on_the_map).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), on_the_map(field))).collect(),
        _ => value.clone(),
    }
}

/// Runs an operation on a window and its reach alone, and on a map whose other ground has been replaced.
/// Gives whether there was any such ground.
fn check_reach(start: &Terrain, entry: &Entry, parameters: &Value, window: Rectangle) -> Result<bool, TestCaseError> {
    let frame = start.frame();
    let Ok(call) = Call::new(&entry.name, &with(&on_the_map(parameters), "mask", Value::Null), frame) else {
        return Ok(false);
    };
    let cells = match entry.reach(&call.values, frame) {
        Reach::Point => 0,
        Reach::Distance(metres) => metres.ceil().min(1e6) as usize,
        Reach::Map => return Ok(false),
    };
    let within = window.grown(cells, frame.whole());
    if within == frame.whole() {
        return Ok(false);
    }
    let (whole, Ok(_)) = run(start, entry, &call.values.clone().into()) else { return Ok(false) };
    let expected = whole.heights.crop(window).unwrap();
    let part = Terrain::of(start.heights.crop(within).unwrap(), 1.0);

    let mut other = drawn(frame.width, frame.height, |column, row| ((column * 7 + row * 13) % 50) as f32 * 9.0 - 200.0);
    other.heights.paste(&part.heights, within.column, within.row);
    let (other, _) = run(&other, entry, &call.values.clone().into());
    prop_assert!(other.heights.crop(window).unwrap() == expected, "it read ground beyond its reach");

    let origin = [within.column as f64, within.row as f64];
    let mut values = call.values;
    Transform::seen_from(origin).operation(entry, &mut values);
    let (alone, _) = run_in(Some(Region::of(frame).seen_from(origin)), &part, entry, &values.into());
    let inner = Rectangle { column: window.column - within.column, row: window.row - within.row, ..window };
    let gaps =
        alone.heights.crop(inner).unwrap().values.into_iter().zip(&expected.values).map(|(one, other)| one - other);
    // A wide blur samples the window in other places than the map.
    let [low, high] = whole.heights.range();
    prop_assert!(root_mean_square(gaps) <= 2e-3 * low.abs().max(high.abs()), "it depends on where the borders are");
    Ok(true)
}

#[test]
fn every_operation_stays_within_its_reach() {
    let start = rough(120, 110, 1.0);
    let mut local = 0;
    for entry in registry() {
        let windows =
            (0..60_usize, 0..60_usize).prop_map(|(column, row)| Rectangle { column, row, width: 14, height: 11 });
        let checked = std::cell::Cell::new(0);
        let outcome = TestRunner::new(crate::seeded(60)).run(
            &(object(&entry.parameters, true), windows),
            |(parameters, window)| {
                check_reach(&start, entry, &parameters, window)
                    .map(|is_checked| checked.set(checked.get() + u32::from(is_checked)))
            },
        );
        outcome.unwrap_or_else(|failure| panic!("{}: {failure}", entry.name));
        local += u32::from(checked.get() > 0);
    }
    assert!(local >= 14, "only {local} operations were checked");
}
