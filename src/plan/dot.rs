//! Plans as Graphviz clusters: a block is a box of recipes, coloured by how they run.

use super::{BlockId, Contents, Kind, Printer, RecipeId, RegionKind};

const WIDENED: &str = "#d6e9ff";
const REPLICATED: &str = "#ffe3bf";
const PREDICATED: &str = "#ffd3dc";
const SCALAR: &str = "#ffffff";

/// What tells one plan's nodes from another's, and what to write beside each recipe.
struct Style<'a> {
    prefix: &'a str,
    cost: &'a dyn Fn(RecipeId) -> Option<f32>,
}

impl Printer<'_> {
    /// One `subgraph`, whose node names start with `prefix`. `cost` gives the cycles of a recipe.
    pub fn dot(&self, prefix: &str, title: &str, cost: &dyn Fn(RecipeId) -> Option<f32>) -> String {
        let plan = self.plan;
        let style = Style { prefix, cost };
        let label = format!("<b>{}</b><br/>{}", escape(title), escape(&self.bounds()));
        let mut out = format!("  subgraph cluster_{prefix} {{\n    label=<{label}>;\n");
        for block in plan.shown_blocks() {
            self.draw(&style, block, 2, &mut out);
        }
        self.draw_edges(&style, &plan.shown_blocks(), &mut out);
        let leaves = !plan.recipes_of(plan.segment).is_empty();
        let edges = [
            (plan.bounds.trip_count.is_some(), plan.middle, plan.exit, "label=\"all done\""),
            (true, plan.middle, plan.scalar_preheader, "label=\"rest\""),
            (plan.restarts(), plan.middle, plan.segment, "label=\"next segment\", constraint=false"),
            (leaves, plan.segment, plan.scalar_preheader, "label=\"bail\", style=dashed"),
        ];
        for (_, from, to, attributes) in edges.into_iter().filter(|edge| edge.0 && !plan.is_straight) {
            out += &format!("    {} -> {} [{attributes}];\n", self.node(&style, from), self.node(&style, to));
        }
        out + "  }\n"
    }

    fn node(&self, style: &Style<'_>, block: BlockId) -> String {
        format!("{}_{}", style.prefix, self.blocks[block].0)
    }

    fn draw(&self, style: &Style<'_>, block: BlockId, depth: usize, out: &mut String) {
        let indent = "  ".repeat(depth);
        let node = self.node(style, block);
        let name = escape(&self.blocks[block].1);
        match &self.plan[block].contents {
            Contents::Recipes(recipes) => {
                let rows: String = recipes.iter().map(|&id| self.row(style, id)).collect();
                let table = "<table border=\"0\" cellspacing=\"0\" cellpadding=\"2\">";
                let head = format!("<tr><td align=\"left\"><b>{name}:</b></td></tr>");
                *out += &format!("{indent}{node} [label=<{table}{head}{rows}</table>>];\n");
            }
            Contents::Region(kind, children) => {
                let times = if *kind == RegionKind::Loop { "x1" } else { "xVFxUF" };
                *out += &format!("{indent}subgraph cluster_{node} {{\n");
                *out += &format!("{indent}  label=<&lt;{times}&gt; {name}>; labeljust=l; style=rounded;\n");
                for &child in children {
                    self.draw(style, child, depth + 1, out);
                }
                *out += &format!("{indent}}}\n");
            }
        }
    }

    fn row(&self, style: &Style<'_>, id: RecipeId) -> String {
        let recipe = &self.plan[id];
        let colour = match recipe.kind {
            Kind::BranchOnMask | Kind::PredicatedPhi => PREDICATED,
            Kind::Replicate { .. } => REPLICATED,
            _ if recipe.mask().is_some() => PREDICATED,
            Kind::Clone(_) | Kind::Emit(_) => SCALAR,
            _ => WIDENED,
        };
        let cost = (style.cost)(id).map(|cycles| format!("<td align=\"right\"> {cycles:.2}</td>")).unwrap_or_default();
        format!("<tr><td align=\"left\" bgcolor=\"{colour}\">{}</td>{cost}</tr>", escape(&self.recipe_line(id)))
    }

    fn draw_edges(&self, style: &Style<'_>, blocks: &[BlockId], out: &mut String) {
        for &block in blocks {
            let successors = &self.plan[block].successors;
            let labels: &[&str] = if successors.len() == 2 { &["T", "F"] } else { &[""] };
            for (&successor, label) in successors.iter().zip(labels) {
                let from = self.plan.basic_blocks(block);
                let to = self.plan.basic_blocks(successor);
                let [from, to] = [from[from.len() - 1], to[0]].map(|(block, _)| self.node(style, block));
                *out += &format!("    {from} -> {to} [label=\"{label}\"];\n");
            }
            self.draw_edges(style, self.plan.children(block), out);
        }
    }
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\\', "&#92;&#92;")
}
