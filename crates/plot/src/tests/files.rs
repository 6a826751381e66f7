use std::fs::{self, File};
use std::io::{Cursor, Read};

use flate2::read::ZlibDecoder;
use superdarn_core::Window;
use superdarn_processing::Context;

use super::{at, grid};
use crate::{Format, Frames, GridPlot, Style};

fn frames(count: i16, title: &str) -> Frames {
    let style = Style { size_px: Some([450, 360]), title: Some(title.into()), ..Default::default() };
    let grids = (0..count).rev().map(|n| Ok(grid(at(0, 0, 0) + 3600.0 * f64::from(n), [[70.0, 0.0]])));
    crate::grid_frames(
        grids,
        &GridPlot { style, ..Default::default() },
        Window::default(),
        &Context::default(),
    )
    .unwrap()
}

#[test]
fn a_png_has_the_size_and_the_pixels() {
    let figure = frames(1, "").figure(0).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(figure.render(Format::Png))).read_info().unwrap();
    let mut pixels = vec![0; 450 * 360 * 3];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert!((frame.width, frame.height) == (450, 360) && pixels == figure.pixels().as_flattened());
}

#[test]
fn a_title_stays_text_in_an_svg() {
    let svg = String::from_utf8(frames(1, "<script>\0&").figure(0).unwrap().render(Format::Svg)).unwrap();
    assert!(svg.contains(">&lt;script&gt; &amp;</text>") && svg.contains(r#"width="180pt" height="144pt""#));
}

#[test]
fn a_pdf_has_its_page_its_font_and_every_label() {
    let figure = frames(1, ") Tj").figure(0).unwrap();
    let pdf = figure.render(Format::Pdf);
    let text = String::from_utf8_lossy(&pdf);
    assert!(
        text.starts_with("%PDF-") && text.contains("/MediaBox [0 0 180 144]") && text.contains("/FontFile2")
    );
    let (start, mut content) =
        (pdf.windows(7).position(|bytes| bytes == b"stream\n").unwrap() + 7, Vec::new());
    ZlibDecoder::new(&pdf[start..]).read_to_end(&mut content).unwrap();
    assert_eq!(String::from_utf8_lossy(&content).matches(" Tj\n").count(), figure.scene.labels().count());
}

#[test]
fn frames_are_numbered_in_time_order() {
    let folder = tempfile::tempdir().unwrap();
    let paths = frames(3, "").save(folder.path().join("a.b.svg")).unwrap();
    assert_eq!(paths[2], folder.path().join("a.b-0003.svg"));
    for (hour, path) in paths.iter().enumerate() {
        assert!(fs::read_to_string(path).unwrap().contains(&format!("0{hour}:00–0{hour}:02")));
    }
}

#[test]
fn an_animation_shows_each_frame_at_its_pace() {
    let (folder, frames) = (tempfile::tempdir().unwrap(), frames(2, ""));
    let path = folder.path().join("run.gif");
    frames.animate(&path, 4.0).unwrap();
    let mut decoder = gif::Decoder::new(File::open(path).unwrap()).unwrap();
    let palette = decoder.global_palette().unwrap().to_vec();
    for index in 0..2 {
        let (frame, pixels) =
            (decoder.read_next_frame().unwrap().unwrap(), frames.figure(index).unwrap().pixels());
        let shown = frame.buffer.iter().flat_map(|&colour| &palette[3 * usize::from(colour)..][..3]);
        let wrong =
            shown.zip(pixels.as_flattened()).filter(|(shown, drawn)| shown.abs_diff(**drawn) > 24).count();
        assert!(frame.delay == 25 && wrong < pixels.len() / 500, "{wrong}");
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
}

#[test]
fn too_many_frames_are_refused_before_the_input_ends() {
    let endless = std::iter::repeat_with(|| Ok(grid(at(0, 0, 0), [])));
    let error = crate::grid_frames(endless, &GridPlot::default(), Window::default(), &Context::default())
        .unwrap_err();
    assert!(error.to_string().contains("at most 2880 frames"));
}
