//! The files of the two pages. The scripts are built from the TypeScript in `editors/studio`.

pub fn studio(path: &str) -> Option<&'static str> {
    match path {
        "/" => Some(include_str!("page/studio.html")),
        "/studio.css" => Some(include_str!("page/studio.css")),
        "/studio.js" => Some(include_str!("page/studio.js")),
        "/codemirror.js" => Some(include_str!("page/codemirror.js")),
        _ => shared(path),
    }
}

pub fn listening(path: &str) -> Option<&'static str> {
    match path {
        "/" => Some(include_str!("page/listen.html")),
        "/listen.css" => Some(include_str!("page/listen.css")),
        "/listen.js" => Some(include_str!("page/listen.js")),
        _ => shared(path),
    }
}

fn shared(path: &str) -> Option<&'static str> {
    match path {
        "/base.css" => Some(include_str!("page/base.css")),
        "/icon.svg" => Some(include_str!("page/icon.svg")),
        _ => None,
    }
}
