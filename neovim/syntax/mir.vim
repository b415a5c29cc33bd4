" LLVM Machine IR. If two items match at the same position, the later definition has priority.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_
syntax case match

" Instructions. They also match outside a YAML document, for the scratch buffers.
syntax match mirKeyword   /\h[[:alnum:]_.-]*/
syntax match mirOpcode    /\<\%([a-z_][a-z0-9_]*\)\=\u\w*/
syntax match mirNumber    /-\=\<\%(0x[HKLMR]\=\x\+\|\d\+\%(\.\d*\%([eE][-+]\=\d\+\)\=\)\=\)\>/
syntax match mirType      /\<\%([spif]\d\+\|half\|bfloat\|float\|double\|fp128\|ptr\|void\|label\|vscale\|x\)\>-\@!/
syntax match mirClass     /\w\@1<=:\h[[:alnum:]_-]*/hs=s+1
syntax match mirVirtual   /%[[:alnum:]_$.-]\+/
syntax match mirPhysical  /\$[[:alnum:]_$-]\+/
syntax match mirObject    /%\%(stack\|fixed-stack\|const\|jump-table\|subreg\|ir\|ir-block\)\.[[:alnum:]_$.-]*/
syntax match mirBlock     /%\=\<bb\.\d[[:alnum:]_$.-]*/
syntax match mirGlobal    /[@&]\%("[^"]*"\|[[:alnum:]_$.-]\+\)/
syntax match mirMetadata  /![[:alnum:]_$.-]\+/
syntax match mirString    /"[^"]*"\|`[^`]*`/
syntax match mirNote      +/\*.\{-}\%(\*/\|$\)+
syntax match mirComment   /;.*/ contains=@mirDirectives,@Spell
syntax cluster mirNames contains=mirNumber,mirVirtual,mirPhysical,mirObject,mirBlock,mirGlobal,mirMetadata,mirString
syntax cluster mirCode contains=@mirNames,mirKeyword,mirOpcode,mirType,mirClass,mirNote,mirComment

" The YAML: each top-level key's region ends at the next unindented line.
syntax match mirYamlComment /\S\@1<!#.*/ contains=@mirDirectives,@Spell
syntax match mirMarker      /^\%(---\|\.\.\.\)\S\@!/
syntax match mirPlain       /\h[[:alnum:]_.-]*/ contained
syntax match mirBoolean     /\<\%(true\|false\)\>/ contained
syntax match mirKey         /\h[[:alnum:]_-]*\ze\s*:\S\@!/ contained
syntax match mirQuoted      /'[^']*'/ contained contains=@mirNames
syntax region mirYaml matchgroup=mirKey start=/^\h\w*\ze\s*:\S\@!/ end=/^\ze\S/
      \ contains=@mirNames,mirPlain,mirBoolean,mirKey,mirQuoted,mirYamlComment
syntax region mirBody matchgroup=mirKey start=/^body\s*:\s*|/ end=/^\ze\S/ contains=@mirCode
syntax region mirModule matchgroup=mirMarker start=/^---\s\+|/ end=/^\ze\S/ contains=@mirCode

" Any word before a FileCheck suffix is a prefix; without a suffix, one that starts with a capital.
syntax match mirCheck /\%([;#]\s*\)\@8<=\%([[:alnum:]_-]\+-\%(NEXT\|SAME\|NOT\|DAG\|LABEL\|EMPTY\|COUNT-\d\+\)\|[A-Z0-9][[:alnum:]_-]*\)\%({LITERAL}\)\=:/ contained contains=@NoSpell
syntax match mirPattern      /{{.\{-}}}\+\|\[\[.\{-}\]\]\+/ contained
syntax match mirTodo         /\<\%(NOTE\|Note\|TODO\|FIXME\|XXX\|COM\):/ contained
syntax match mirSubstitution /%\%({[^}]*}\|\w\+\)/ contained
syntax region mirCommand matchgroup=mirCheck start=/\<\%(RUN\|DEFINE\|REDEFINE\|REQUIRES\|UNSUPPORTED\|XFAIL\):/ end=/$/
      \ contained contains=mirSubstitution,@NoSpell
syntax cluster mirDirectives contains=mirCheck,mirPattern,mirTodo,mirCommand

syntax sync match mirSync grouphere NONE /^\%(---\|\.\.\.\)$/
syntax sync match mirSync grouphere mirBody /^body\s*:\s*|/
syntax sync maxlines=2000

highlight default link mirBlock Label
highlight default link mirBoolean Boolean
highlight default link mirCheck PreProc
highlight default link mirClass Type
highlight default link mirCommand String
highlight default link mirComment Comment
highlight default link mirGlobal Function
highlight default link mirKey Identifier
highlight default link mirKeyword Keyword
highlight default link mirMarker PreProc
highlight default link mirMetadata Special
highlight default link mirNote Comment
highlight default link mirNumber Number
highlight default link mirObject Constant
highlight default link mirOpcode Function
highlight default link mirPattern Special
highlight default link mirPhysical Special
highlight default link mirQuoted String
highlight default link mirString String
highlight default link mirSubstitution Special
highlight default link mirTodo Todo
highlight default link mirType Type
highlight default link mirVirtual Identifier
highlight default link mirYamlComment Comment

let b:current_syntax = 'mir'
