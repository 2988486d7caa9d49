use std::io::Write;

use super::*;
use crate::Visibility;

fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (path, text) in parts {
        let (mut entry, config) =
            archive.new_file(*path).compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(text.as_bytes()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// The converted text, with `_` for an underline.
fn plain(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let files = convert(name, bytes.as_ref()).unwrap();
    files.into_iter().map(|file| file.text.replace('\u{332}', "_")).collect()
}

fn run(properties: &str, text: &str) -> String {
    format!("<r><rPr>{properties}</rPr><t>{text}</t></r>")
}

fn docx(body: &str, other: (&str, &str)) -> Vec<u8> {
    let styles = "<styles><style styleId='A'><rPr><u/></rPr></style><style styleId='Komal'><basedOn val='A'/></style>\
                  <style styleId='H'><name val='heading 1'/><rPr><u/></rPr></style></styles>";
    zip(&[
        ("word/document.xml", &format!("<document><body>{body}</body></document>")),
        ("word/styles.xml", styles),
        other,
    ])
}

const NOTHING: (&str, &str) = ("mimetype", "");

/// Each sheet is its attributes and its rows, with `|` between cells and `_` before a cell that is underlined.
fn xlsx(sheets: &[(&str, &str)], other: (&str, &str)) -> Vec<u8> {
    let cell = |text: &str| {
        let (style, text) = (u8::from(text.starts_with('_')), text.trim_start_matches('_'));
        format!("<c s='{style}' t='inlineStr'><is><t>{text}</t></is></c>")
    };
    let row = |cells: &str| format!("<row>{}</row>", cells.split('|').map(cell).collect::<String>());
    let (mut list, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (index, (attributes, rows)) in sheets.iter().enumerate() {
        list += &format!("<sheet {attributes} id='{index}'/>");
        links += &format!("<Relationship Id='{index}' Target='{index}.xml'/>");
        let rows = if rows.starts_with('<') { rows.to_string() } else { rows.lines().map(row).collect() };
        parts.push((format!("xl/{index}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    parts.push(("xl/workbook.xml".into(), format!("<workbook><sheets>{list}</sheets></workbook>")));
    parts.push(("xl/_rels/workbook.xml.rels".into(), format!("<a>{links}</a>")));
    let styles = "<a><fonts><font/><font><u/></font></fonts><cellXfs><xf fontId='0'/><xf fontId='1'/></cellXfs></a>";
    zip(&parts
        .iter()
        .map(|(path, text)| (&**path, &**text))
        .chain([("xl/styles.xml", styles), other])
        .collect::<Vec<_>>())
}

fn open_document(body: &str) -> Vec<u8> {
    let styles =
        "<automatic-styles><style name='T1'><text-properties text-underline-style='solid'/></style></automatic-styles>";
    zip(&[("content.xml", &format!("<document-content>{styles}<body>{body}</body></document-content>"))])
}

#[test]
fn html_keeps_its_underlines_cells_and_grace_notes() {
    for (html, expected) in [
        ("S <u>R</u> <ins>G</ins>\n  <span style='Text-Decoration: underline'>D N</span>", "S R_ G_ D_ N_"),
        ("<b class='a k'>Re</b><style>/* { */ .n .k, q {text-decoration:underline}</style> Ga", "R_e_ Ga"),
        ("<style>@media print{.k{text-decoration:underline}} .k:hover{display:none}</style><i class=k>R</i>", "R"),
        ("<u>न</u>ि <u>रें</u>", "नि_ रें_"),
        ("<h2><u>Re Ga</u></h2><h3>Sa <u>Re</u></h3><a href=x><u>Ni</u></a>", "Re Ga\nSa R_e_\nNi"),
        ("<p><u>Sthayi:</u> Sa <u>Re Ga</u><p>Ma<br>Pa", "Sthayi: Sa R_e_ G_a_\nMa\nPa"),
        ("<sup>m</sup>G R<sup>2</sup><sup><a href=#1>[a]</a></sup>", "<sup>m</sup>G R2"),
        ("<table><tr><td><u>G<td><td colspan=2>m<td>P<tr><th>a<td>b</table>D", "G_\t\tm\t\tP\na\tb\nD"),
        ("<table><tr><td>S<br>ko</td><td><p>R</p><p>yal</p></td></tr></table>", "S\tR\nko\tyal"),
        ("<title>G</title><nav>S R</nav><script>a<b</script><pre>S  R\nG</pre><p hidden>P</p><del>D</del>", "S  R\nG"),
        ("S&nbsp;R&#39; <footer>N</footer>", "S\u{a0}R'"),
    ] {
        assert_eq!(plain("a.html", html), expected, "{html}");
    }
    assert_eq!(plain("a.htm", b"<meta charset=windows-1252>S\x92"), "S’");
    assert_eq!(piece("stdin", "<!DOCTYPE html>Sa <u>Re</u> Ga Ma Pa").melody().names(), "S r G m P");
}

#[test]
fn markdown_keeps_its_lines_and_its_front_matter() {
    let text = "---\nraga: Kafi\n---\n# One\n**Sa** <u>Ga</u>\nN*S R*\n\n|S|R|\n|-|-|\n|ko|yal|\n\n```\nG  m\n```";
    assert_eq!(plain("a.md", text), "raga: Kafi\nOne\nSa G_a_\nN*S R*\nS\tR\nko\tyal\nG  m");
}

#[test]
fn word_keeps_its_underlines_cells_and_grace_notes() {
    let line = [
        run("<u val='single'/>", "R "),
        run("<rStyle val='Komal'/>", "G "),
        run("<rStyle val='Komal'/><u val='none'/>", "m "),
        run("<vertAlign val='superscript'/>", "D"),
        format!("<del>{}</del><ins>{}</ins>", run("", "N"), run("", "P ")),
        format!("<hyperlink>{}</hyperlink>", run("<u/>", "S")),
    ];
    let cell = |text| format!("<tc><p>{}</p></tc>", run("", text));
    let heading = format!("<p><pPr><pStyle val='H'/><tabs><tab/></tabs></pPr>{}</p>", run("", "Ga"));
    let body = format!("{heading}<p>{}</p><p/><tbl><tr>{}{}</tr></tbl>", line.concat(), cell("S"), cell("R"));
    assert_eq!(plain("a.docx", docx(&body, NOTHING)), "Ga\nR_ G_ m <sup>D</sup>P S\n\nS\tR");
    let text =
        "<text><h>Kafi</h>\n<p>S<s c='2'/><span style-name='T1'>G</span><annotation><p>m</p></annotation></p></text>";
    assert_eq!(plain("a.odt", open_document(text)), "Kafi\nS  G_");
}

#[test]
fn every_sheet_is_a_table_or_a_page() {
    let grid = "Notation\nSargam|Sa|_Re|Ga|Ma\nSargam|Pa|_Dha|Pa|Ma";
    assert_eq!(
        plain("a.xlsx", xlsx(&[("", grid)], NOTHING)),
        "Notation\nSargam\tSa\tR_e_\tGa\tMa\nSargam\tPa\tD_h_a_\tPa\tMa\n"
    );
    let sheets =
        [("", "_raga|_notation\nYaman|N, R G\n\nDurga|S R m P"), ("", "Fees are due"), ("", "Sa|_Re|Ga|Ma|Pa")];
    let book = xlsx(&sheets, NOTHING);
    assert_eq!(
        summary("a.xlsx", &book),
        [
            "a.xlsx#1:2 = N, R G",
            "a.xlsx#1:4 = S R m P",
            &format!("skipped: {}", Skip::OtherDocument),
            "a.xlsx#3 = S r G m P"
        ]
    );
    let names: Vec<_> = convert("a.xlsx", &book).unwrap().into_iter().map(|file| file.name).collect();
    assert_eq!(names, ["a.xlsx#1.csv", "a.xlsx#3.txt"]);

    let shared = format!("<sst><si><t>notation</t></si><si><r><t>Sa </t></r>{}</si></sst>", run("<u/>", "Re"));
    let rows = "<row r='2'><c r='B2' t='s'><v>0</v></c></row><row><c r='A3'><v>7</v></c><c t='s'><v>1</v></c></row>";
    assert_eq!(plain("a.xlsx", xlsx(&[("", rows)], ("xl/sharedStrings.xml", &shared))), ",\n,notation\n7,Sa R_e_\n");

    let cells = "<table-cell number-columns-repeated='3'><p>Sa</p></table-cell><table-cell style-name='T1'><p>Ga</p></table-cell>";
    let empty = "<table-row number-rows-repeated='1048575'><table-cell number-columns-repeated='16384'/></table-row>";
    let sheet = format!("<spreadsheet><table><table-row>{cells}</table-row>{empty}</table></spreadsheet>");
    assert_eq!(piece("a.ods", open_document(&sheet)).melody().names(), "S S S g");
}

#[test]
fn a_compressed_score_is_the_one_that_its_container_names() {
    let container = "<container><rootfiles><rootfile full-path='x/b.xml'/></rootfiles></container>";
    let (other, score) = (scores::musicxml("", "G4"), scores::musicxml("", "C4 D4"));
    let mxl = zip(&[("a.xml", &other), ("META-INF/container.xml", container), ("x/b.xml", &score)]);
    assert_eq!(summary("a.mxl", mxl), ["a.mxl = S R"]);
    assert_eq!(summary("a.mxl", score), ["a.mxl = S R"]);
}

#[test]
fn a_mark_holds_wherever_a_document_has_it_and_survives_conversion() {
    let notes = format!("<p>{}</p>", run("", "S R G m P"));
    let table = ("name='List'", "raga|notation\nYaman|N, R G");
    let page = |rest: &str| ("a.html", format!("<p>S R G m P</p>{rest}").into_bytes());
    let split = format!("<hdr><p>{}{}</p></hdr>", run("<b/>", "Do not sh"), run("", "are"));
    let public = [
        page("<nav>Drafts</nav><footer><a href=x>Privacy policy</a></footer><style>a{visibility:hidden}</style>"),
        ("a.docx", docx(&notes, ("docProps/app.xml", "<a><SharedDoc>false</SharedDoc></a>"))),
        ("a.docx", docx(&notes, ("docProps/core.xml", "<a><title>Evening</title><contentStatus/></a>"))),
        ("a.xlsx", xlsx(&[table, ("", "Fees are due")], NOTHING)),
    ];
    let private = [
        page("<!-- private -->"),
        page("<meta name=visibility content=private>"),
        page("<div style='display:none'>do not share</div>"),
        page("<p><u>pri</u>vate</p>"),
        ("a.md", b"---\ndraft: true\n---\nS R G m P".to_vec()),
        ("a.docx", docx(&notes, ("word/header1.xml", &split))),
        ("a.docx", docx(&notes, ("word/header2.xml", "<hdr><textpath string='CONFIDENTIAL'/></hdr>"))),
        ("a.docx", docx(&notes, ("word/comments.xml", "<a><comment><p><r><t>private</t></r></p></comment></a>"))),
        ("a.docx", docx(&notes, ("docProps/core.xml", "<a><keywords>yaman, private</keywords></a>"))),
        (
            "a.docx",
            docx(&notes, ("docProps/custom.xml", "<a><property name='Public'><bool>false</bool></property></a>")),
        ),
        ("a.docx", docx(&format!("{notes}<p>{}</p>", run("<vanish/>", "private")), NOTHING)),
        ("a.odt", open_document("<text><p>S R G m P<annotation><p>private</p></annotation></p></text>")),
        ("a.xlsx", xlsx(&[table, ("state='hidden'", "is_public|FALSE")], NOTHING)),
        ("a.xlsx", xlsx(&[("state='hidden'", table.1)], NOTHING)),
        ("a.xlsx", xlsx(&[("name='Private'", table.1)], NOTHING)),
        ("a.xlsx", xlsx(&[table], ("xl/comments1.xml", "<a><comment><text><t>do not share</t></text></comment></a>"))),
    ];
    for (files, expected) in [(&public[..], Visibility::Public), (&private, Visibility::Private)] {
        for (index, (name, bytes)) in files.iter().enumerate() {
            let converted = convert(name, bytes).unwrap().remove(0);
            let found = [entries(name, bytes), entries(&converted.name, converted.text)].map(|entries| {
                entries
                    .into_iter()
                    .find_map(|entry| if let Entry::Piece(it) = entry { Some(it.visibility) } else { None })
            });
            assert_eq!(found, [Some(expected); 2], "{name} {index}");
        }
    }
}

#[test]
fn a_sheet_may_be_larger_than_a_file_that_is_read_whole() {
    let cell = |text| format!("<table-cell style-name='{}'><p>{text}</p></table-cell>", "x".repeat(1 << 15));
    let rows = std::iter::once("notation")
        .chain(["S R G m P D"; 1100])
        .map(|it| format!("<table-row>{}</table-row>", cell(it)));
    let sheet = format!("<spreadsheet><table>{}</table></spreadsheet>", rows.collect::<String>());
    assert!(sheet.len() > MAX_DOCUMENT_BYTES);
    assert_eq!(piece("a.ods", open_document(&sheet)).row, Some(1101));
}

#[test]
fn documents_have_limits() {
    // The directory of parts gives each one's size, 24 bytes into its entry.
    let claiming = |size: u32| {
        let mut bytes = zip(&[("word/document.xml", &format!("<a>{}</a>", " ".repeat(1 << 20)))]);
        let entry = bytes.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert_eq!(refused("a.docx", claiming(129 << 20), "unpacks to over the limit").cause, Cause::Unopened);
    refused("a.docx", claiming(100), "damaged");
    let far = "<row r='1000000'><c r='XFD1000000'><v>1</v></c></row>";
    refused("a.xlsx", xlsx(&[("", far)], NOTHING), "over the limit");
    refused("a.html", "<div>".repeat(1000), "nested at most");
    refused("a.zip", zip(&[("a.txt", "S R G")]), "no document");
    refused("a.docx", b"PK\x03\x04", "damaged");
}

#[test]
fn a_document_about_something_else_has_no_notes_but_one_with_a_slip_has_a_fault() {
    let prose = "The options are described in the table below, with their defaults. ".repeat(9);
    for text in ["# Shopping\nMilk and eggs", "R2 D2\ntonic: water", &format!("{prose}\n\nN D")] {
        assert_eq!(refused("a.md", text, "").cause, Cause::NoNotes, "{text}");
    }
    let budget = xlsx(&[("", "item|cost|notes\nTanpura|900|S R paid for it\nStrings|12|due in May")], NOTHING);
    assert_eq!(refused("a.xlsx", budget, "").cause, Cause::NoNotes);
    assert_eq!(refused("a.md", format!("{prose}\n\nS R G m P D\nS R G X P D"), "X").cause, Cause::Other);
}
