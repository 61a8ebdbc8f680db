use crate::amend::FIGHT;
use crate::support::{Table, has};

#[track_caller]
fn assert_chances(table: &Table, command: &str, expected: &[(&str, f64)]) {
    let chances = table.json(&format!("odds {command}"))["chances"].clone();
    assert_eq!(chances.as_object().unwrap().len(), expected.len(), "{chances}");
    for (result, chance) in expected {
        assert!(
            chances[result].as_f64().is_some_and(|given| (given - chance).abs() < 1e-9),
            "{result} should be {chance}: {chances}"
        );
    }
}

#[test]
fn serpentine_attacks_and_tests() {
    let table = Table::new("serpentine", FIGHT);
    let receipt = table.receipt();
    assert_chances(&table, "attack Orc Isa", &[("miss", 0.5), ("hit", 0.5)]);
    assert_chances(
        &table,
        "attack Isa Orc --spend 4",
        &[("hit", 4.0 / 6.0), ("critical", 2.0 / 6.0)],
    );
    assert_chances(&table, "test Isa warfare --spend 1", &[("success", 0.5), ("failure", 0.5)]);
    // d6 + 4, and a third of the time another d6.
    has(&table.ok("odds attack Isa Orc --spend 4"), "Orc loses 8.7 Health on average");
    table.refused("odds attack Isa Orc --spend 9", "only 8 Warfare");
    table.refused("odds note hello", "no result");
    assert_eq!(table.receipt(), receipt);
}

#[test]
fn a_dragonquest_attack_is_the_product_of_two_qualities() {
    let table =
        Table::new("dragonquest", "character add Kel md=13 weapon:broadsword=3\nfoe add Troll");
    // Faces of each quality from 0 up, at chance 80 and at defence 30.
    let (attack, defence) = ([20.0, 48.0, 16.0, 8.0, 8.0], [70.0, 18.0, 6.0, 3.0, 3.0]);
    let nett = |nett: usize| {
        (nett..5).map(|quality| attack[quality] * defence[quality - nett] / 10_000.0).sum::<f64>()
    };
    let hits =
        [("ft-hit", nett(1)), ("max-ft-hit", nett(2)), ("en-hit", nett(3)), ("sg-result", nett(4))];
    assert_chances(
        &table,
        "attack Kel Troll",
        &[&hits[..], &[("miss", 1.0 - (1..5).map(nett).sum::<f64>())]].concat(),
    );
    assert_chances(&table, "check Kel wp --times 3", &[("success", 0.45), ("failure", 0.55)]);
    let sure = table.json("odds attack Kel Troll --mod 300");
    assert!(
        (sure["chances"]
            .as_object()
            .unwrap()
            .values()
            .map(|chance| chance.as_f64().unwrap())
            .sum::<f64>()
            - 1.0)
            .abs()
            < 1e-9
    );
    table.ok("rule set combat standard");
    assert_chances(
        &table,
        "attack Kel Troll",
        &[("sg-result", 0.03), ("en-hit", 0.07), ("ft-hit", 0.55), ("miss", 0.35)],
    );
}

#[test]
fn plain_dice() {
    let table = Table::new("generic", "");
    assert_chances(
        &table,
        "roll 2d3-3",
        &[
            ("-1", 1.0 / 9.0),
            ("0", 2.0 / 9.0),
            ("1", 3.0 / 9.0),
            ("2", 2.0 / 9.0),
            ("3", 1.0 / 9.0),
        ],
    );
    assert_chances(&table, "roll 2d2kh", &[("1", 0.25), ("2", 0.75)]);
    table.refused("odds roll d6!", "too many ways");
    table.refused("odds roll 20d20kh", "too many ways");
    // Each die ends as a 1 one time in four.
    assert_chances(
        &table,
        "roll 2d2ro1",
        &[("2", 1.0 / 16.0), ("3", 6.0 / 16.0), ("4", 9.0 / 16.0)],
    );
    assert_chances(
        &table,
        "roll 4d6kh3 --vs 18",
        &[("success", 21.0 / 1296.0), ("failure", 1275.0 / 1296.0)],
    );
    assert_chances(
        &table,
        "roll 20d10cs>=8 --under 0",
        &[("success", 0.7_f64.powi(20)), ("failure", 1.0 - 0.7_f64.powi(20))],
    );
}

#[test]
fn many_dice_and_large_ones_are_counted_and_the_hopeless_are_refused() {
    let table = Table::new("dragonquest", "character add Kel\nfoe add Imp");
    let coins = ["d2"; 300].join("+");
    let chances = table.json(&format!("odds roll {coins}"))["chances"].clone();
    let middle: f64 = (1..=150).map(|n| f64::from(150 + n) / f64::from(4 * n)).product();
    assert_eq!(chances.as_object().unwrap().len(), 301);
    assert!((chances["450"].as_f64().unwrap() - middle).abs() < 1e-12);
    assert_eq!(table.json("odds roll d2001")["chances"]["2001"], 1.0 / 2001.0);
    for hopeless in ["1000d1000000", "d1000000*d1000000", "d1000000", "1000d1000000kh", "1000d6!"] {
        table.refused(&format!("odds roll {hopeless}"), "too many ways");
    }
    table
        .refused(&format!("odds cast Kel ember Imp --chance 50 --damage {coins}"), "too many ways");
    let cast = table
        .json(&format!("odds cast Kel ember Imp --chance 50 --damage {}", ["d2"; 100].join("+")));
    assert_eq!(
        (cast["chances"]["backfire"].as_f64(), &cast["losses"]),
        (Some(0.2), &serde_json::json!([]))
    );
}
