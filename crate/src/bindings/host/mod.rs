//! The calls that a host makes on its own thread, and the reading of files.

/// Calls that are also public methods, which scripts/methods.js writes. After `as` comes a text's type in TypeScript.
macro_rules! queries {
    (impl $handle:ident { $(
        $(#[$note:meta])+
        fn $name:ident(&mut $this:ident $(, $parameter:ident: $type:ty $(as $shape:literal)?)*) -> $sent:ty = $answer:expr;
    )* }) => {
        calls!(impl $handle { $(
            $(#[$note])+
            /// @public
            fn $name(&mut $this $(, $(#[wasm_bindgen(unchecked_param_type = $shape)])? $parameter: $type)*)
                -> $sent = $answer;
        )* });
    };
}

mod archive;
mod definitions;
mod files;
mod functions;
mod project;
mod surface;
mod terrain;
