; The Windows installer. It installs for one user, so it needs no administrator.
; windows.py puts the names, and the macros that list the files and the file types, before this text.

Unicode true
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh
!include x64.nsh

!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\${IDENTITY}"
!define PROGRAM "$INSTDIR\${COMMAND}.exe"
!define SHORTCUT "$SMPROGRAMS\${TITLE}.lnk"
!define FAILED 2
!define STILL_RUNNING 3
!define WINDOWS_TOO_OLD 4

Name "${TITLE}"
BrandingText "${TITLE} ${VERSION}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\${TITLE}"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

VIProductVersion "${NUMBERS}"
VIAddVersionKey ProductName "${TITLE}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "${TITLE} installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey CompanyName "${TITLE}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURE}"
!define MUI_WELCOMEFINISHPAGE_BITMAP_STRETCH NoStretchNoCropNoAlign
!define MUI_WELCOMEPAGE_TITLE "Install ${TITLE}"
!define MUI_WELCOMEPAGE_TEXT "${SUMMARY}.$\n$\nVersion ${VERSION} will be installed for you alone, \
    so it needs no administrator. It replaces any other version, and keeps your studies and \
    preferences.$\n$\nIt takes ${MEGABYTES} MB, in:$\n$INSTDIR"
!define MUI_FINISHPAGE_TITLE "${TITLE} is installed"
!define MUI_FINISHPAGE_TEXT "It is in the Start menu, and a double click opens its studies and \
    lessons.$\n$\nTo open a table in it, right-click the file and choose Open with."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION StartApp
!define MUI_FINISHPAGE_RUN_TEXT "Start it now"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${TITLE} will be removed. Your studies, data and preferences \
    are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse status message
    MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
    SetErrorLevel ${status}
    Quit
!macroend

; Windows does not let a running program be opened for writing.
!macro WaitForProgram path
    ${DoWhile} ${FileExists} "${path}"
        System::Call 'kernel32::CreateFile(t "${path}", i 0x40000000, i 7, p 0, i 3, i 0, p 0) p .r1 ?e'
        Pop $2
        ${If} $1 P<> -1
            System::Call 'kernel32::CloseHandle(p r1)'
            ${Break}
        ${ElseIf} $2 <> 32  ; not a sharing violation
            ${Break}
        ${ElseIf} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${TITLE} is running. \
            Save your work and close it, then choose Retry." /SD IDCANCEL IDCANCEL`
            SetErrorLevel ${STILL_RUNNING}
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro WaitUntilClosed folder
    !insertmacro WaitForProgram "${folder}\${COMMAND}.exe"
    !insertmacro WaitForProgram "${folder}\${COMMAND}-cli.exe"
!macroend

; A version's own uninstaller knows its files, so no stale library stays and nothing else goes.
!macro RemoveVersionIn folder
    ${If} ${FileExists} "${folder}\_internal\regression_studio\*.*"
    ${AndIf} ${FileExists} "${folder}\uninstall.exe"
        DetailPrint "Removing the previous version"
        ExecWait '"${folder}\uninstall.exe" /S _?=${folder}'
        Delete "${folder}\uninstall.exe"
        ${IfThen} "${folder}" != $INSTDIR ${|} RMDir "${folder}" ${|}
    ${EndIf}
!macroend

; A kind's default program is set only if the kind is our own. Excel keeps .csv.
!macro AddKind suffix description is_own
    !define HANDLER "${IDENTITY}.${suffix}"
    WriteRegStr HKCU "${CLASSES}\${HANDLER}" "" "${description}"
    WriteRegStr HKCU "${CLASSES}\${HANDLER}\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\${HANDLER}\shell\open" FriendlyAppName "${TITLE}"
    WriteRegStr HKCU "${CLASSES}\${HANDLER}\shell\open\command" "" '"${PROGRAM}" "%1"'
    WriteRegStr HKCU "${CLASSES}\.${suffix}\OpenWithProgids" "${HANDLER}" ""
    !if ${is_own}
        WriteRegStr HKCU "${CLASSES}\.${suffix}" "" "${HANDLER}"
    !endif
    !undef HANDLER
!macroend

!macro RemoveKind suffix description is_own
    DeleteRegKey HKCU "${CLASSES}\${IDENTITY}.${suffix}"
    DeleteRegValue HKCU "${CLASSES}\.${suffix}\OpenWithProgids" "${IDENTITY}.${suffix}"
    ReadRegStr $0 HKCU "${CLASSES}\.${suffix}" ""
    ${If} $0 == "${IDENTITY}.${suffix}"
        DeleteRegValue HKCU "${CLASSES}\.${suffix}" ""
    ${EndIf}
    DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\.${suffix}\OpenWithProgids"
    DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\.${suffix}"
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastBuild} 17763
        !insertmacro Refuse ${WINDOWS_TOO_OLD} "${TITLE} needs 64-bit Windows 10 (1809) or later."
    ${EndIf}

    ; Left to itself, NSIS would pass over a /D= that is quoted or unusable, and install elsewhere.
    System::Call 'kernel32::GetCommandLine() t .r0'
    ClearErrors
    ${WordFind} $0 "/D=" "E+1}" $0
    ${IfNot} ${Errors}
        ${WordReplace} $0 '"' "" "+" $0
        ${GetRoot} $0 $1
        ${If} $1 == ""
            !insertmacro Refuse ${FAILED} "After /D= give a whole path, such as C:\Apps\${TITLE}."
        ${EndIf}
        StrCpy $INSTDIR $0
    ${EndIf}
FunctionEnd

Function StartApp
    SetOutPath $DOCUMENTS  ; or the app would offer to save in its own folder
    Exec '"${PROGRAM}"'
FunctionEnd

Section
    Var /GLOBAL previous
    ReadRegStr $previous HKCU "${ENTRY}" InstallLocation
    ${IfThen} $previous == "" ${|} StrCpy $previous $INSTDIR ${|}
    !insertmacro WaitUntilClosed $previous
    !insertmacro WaitUntilClosed $INSTDIR

    ; Before the previous version is removed, make sure that this one has somewhere to go.
    CreateDirectory $INSTDIR
    ClearErrors
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        !insertmacro Refuse ${FAILED} "Nothing can be written in $INSTDIR."
    ${EndIf}
    Delete $0
    !insertmacro RemoveVersionIn $previous
    !insertmacro RemoveVersionIn $INSTDIR

    ; The uninstaller comes first, so that an installation that fails halfway can be removed.
    SetOutPath $INSTDIR
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${ENTRY}" DisplayName "${TITLE}"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PROGRAM},0"
    WriteRegStr HKCU "${ENTRY}" Publisher "${TITLE}"
    WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
    File /r "${APP}\*"

    SetOutPath $DOCUMENTS  ; where the shortcut starts
    CreateShortcut "${SHORTCUT}" "${PROGRAM}" "" "" 0 SW_SHOWNORMAL "" "${SUMMARY}"
    !insertmacro ForEachKind AddKind
    ${RefreshShellIcons}
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed $INSTDIR
    !insertmacro RemoveFiles  ; by name, so that whatever the user put here stays
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    Delete "${SHORTCUT}"
    !insertmacro ForEachKind RemoveKind
    DeleteRegKey HKCU "${ENTRY}"
    ${RefreshShellIcons}
SectionEnd
