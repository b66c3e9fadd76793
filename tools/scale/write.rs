//! Writes each shape of `tests/scale` to `FOLDER/NAME-SIZE.ll`, given the folder and the sizes.

#[path = "../../tests/scale/shapes.rs"]
mod shapes;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (folder, sizes) = arguments.split_first().ok_or("usage: write FOLDER SIZE...")?;
    for shape in shapes::SHAPES {
        for size in sizes {
            std::fs::write(format!("{folder}/{}-{size}.ll", shape.name), shape.text(size.parse()?))?;
        }
    }
    Ok(())
}
